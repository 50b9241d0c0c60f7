#include "core/language/watching/function_rewriter.h"

// In a function with a barrier, two rules hold for jumps. One that decides whether a barrier is reached is
// voted on. And work-items that have gone different ways must meet at a pad before their way joins one that
// has passed other barriers, or PoCL sends them all the way of the first.
namespace kernelscope {

namespace {

bool isJump(const Node& node) {
    return node.kind >= Node::Kind::Goto && node.kind <= Node::Kind::Return;
}

/// A number above 0 that is the same for jumps that lead to one place.
int choiceOf(const Node& jump, const Node& target) {
    return 4 * target.number + int(jump.kind) - int(Node::Kind::Goto) + 1;
}

/// Whether `other` lies in the else of an if whose first branch holds `node`.
bool isInOtherBranch(const Node& node, const Node& other) {
    for (const Node* part = &node; part->parent; part = part->parent)
        if (const Node& above = *part->parent; above.kind == Node::Kind::If && part == &above[1] &&
                                               above.children.size() > 2 && above[2].contains(other))
            return true;
    return false;
}

} // namespace

/// The loop, switch or label that a jump belongs to. For a return, the function.
const Node* FunctionRewriter::targetOf(const Node& jump) const {
    if (jump.kind == Kind::Goto)
        return m_function.find(
            [&](const Node& node) { return node.kind == Kind::Labelled && node.name == jump.name; });
    const Node* above = jump.parent;
    while (above->parent && !(jump.kind != Kind::Return && above->isLoop()) &&
           !(jump.kind == Kind::Break && above->kind == Kind::Switch))
        above = above->parent;
    return above;
}

/// A barrier that a work-item misses, or meets once more, if it makes `jump` instead of going on at `from`.
const Node* FunctionRewriter::skippedSynchronisation(const Node& jump, qsizetype from) const {
    const Node* scope = jump.kind == Kind::Goto ? &m_function : targetOf(jump);
    const auto follows = [&](const Node& node) {
        return node.begin >= from && (jump.kind == Kind::Goto || !isInOtherBranch(jump, node));
    };
    const Node* later =
        scope->find([&](const Node& node) { return synchronisationIn(&node) && follows(node); });
    if (later)
        return synchronisationIn(later);
    const bool endsRound = jump.kind == Kind::Continue || scope->kind == Kind::Switch;
    // The votes on later jumps are barriers too.
    if (endsRound)
        return scope->find([&](const Node& node) {
            return isJump(node) && follows(node) && node.kind != jump.kind && targetOf(node) &&
                   !(targetOf(node) != scope && scope->contains(*targetOf(node)));
        })
                   ? synchronisationIn(scope)
                   : nullptr;
    for (const Node* above = jump.parent; above; above = above->parent)
        if (above->isLoop() && synchronisationIn(above))
            return synchronisationIn(above);
    const bool loopsByGoto = m_function.find([&](const Node& node) {
        return node.kind == Kind::Goto && targetOf(node) && targetOf(node)->begin < node.begin;
    });
    return loopsByGoto ? synchronisationIn(&m_function) : nullptr;
}

QString FunctionRewriter::sequence(const QList<const Node*>& statements) {
    const bool needsDetours = !m_detour && synchronisationIn(&m_function);
    const QList<const Node*> earlier = std::exchange(m_deferred, {});
    const int number = ++m_temporaries;
    QList<const Node*> leaving;
    QString text;
    for (qsizetype i = 0; i < statements.size();) {
        qsizetype end = i;
        // Other groups come in at a case.
        while (needsDetours && end < statements.size() && !synchronisationIn(statements[end]) &&
               (end == i || statements[end]->kind != Kind::Labelled || !statements[end]->name.isEmpty()))
            ++end;
        text += end > i ? withDetour(statements.mid(i, end - i))
                        : statement(*statements[i]) + paddingFor(statements[i]);
        i = std::max(end, i + 1);
        for (const Node* each : std::exchange(m_deferred, {})) {
            const Node& target = *targetOf(*each);
            const bool endsHere = each->kind == Kind::Goto && target.begin >= statements[0]->begin &&
                                  target.end <= statements.last()->end;
            text += verifiedIf(*each, code("ks_deferred == %1", choiceOf(*each, target)),
                               endsHere ? code("ks_deferred = 0; goto ks_before_%1;", target.name)
                                        : code("goto ks_leave%1;", number),
                               {});
            if (!endsHere)
                leaving << each;
        }
    }
    m_deferred = earlier;
    if (!leaving.isEmpty())
        text += code("ks_leave%1: ks_pad(ks_state);\n", number);
    // The end of a loop's body, a switch or the function is where such a jump would have led.
    for (const Node* each : std::as_const(leaving)) {
        const Node* target = targetOf(*each);
        const Node* owner = statements[0]->parent;
        if (owner != target && (owner->kind != Kind::Block || owner->parent != target))
            m_deferred << each;
        else if (each->kind != Kind::Return)
            text += code("ks_deferred *= ks_deferred != %1;\n", choiceOf(*each, *target));
    }
    return text;
}

/// Statements without a barrier, in a function that has one. Work-items may take any paths through them, so a
/// jump out of them waits at their end. There the whole group votes on it, or else it is deferred: it then
/// leaves one enclosing statement at a time.
QString FunctionRewriter::withDetour(const QList<const Node*>& run) {
    Detour detour{run.first()->begin, run.last()->end, ++m_temporaries};
    for (const Node* each : run) {
        each->forEach([&](const Node& node) {
            const Node* target = isJump(node) ? targetOf(node) : nullptr;
            if (target && (target->begin < detour.begin || target->end > detour.end))
                detour.jumps << &node;
        });
    }
    m_detour = detour;
    QString text;
    for (const Node* each : run)
        text += statement(*each);
    m_detour.reset();
    if (detour.jumps.isEmpty())
        return text;

    m_declared += code("int ks_jump%1 = 0;\n", detour.number);
    text += code("ks_detour%1: ks_pad(ks_state);\n{ const int ks_taken = ks_jump%1; ks_jump%1 = 0;\n",
                 detour.number);
    // Jumps to one place share a vote.
    QSet<int> done;
    for (const Node* each : std::as_const(detour.jumps)) {
        const int choice = choiceOf(*each, *targetOf(*each));
        if (done.contains(choice))
            continue;
        done << choice;
        if (const Node* barrier = skippedSynchronisation(*each, detour.end))
            text +=
                code("if (!ks_vote(ks_state, %1, ks_taken != %2)) %3", conditionSite(*each, barrier), choice,
                     jump(*each, m_function.type->kind == CType::Kind::Void ? QString() : code("ks_result")));
        else
            m_deferred << each;
    }
    return text + code("ks_deferred = ks_taken; ks_pad(ks_state);\n}\n");
}

/// An if that single work-items may take. It reports a work-item that the driver sends the wrong way.
QString FunctionRewriter::verifiedIf(const Node& node, const QString& test, const QString& whenTrue,
                                     const QString& whenFalse) {
    return code("if (ks_choose(%1)) { ks_took(%2, true); %3 } else { ks_took(%2, false); %4 }\n",
                '(' + test + ')', m_tables.site(node, Site::Kind::Condition), whenTrue, whenFalse);
}

/// A statement with a label, at which ways join.
QString FunctionRewriter::labelled(const Node& node) {
    const Node& inner = *node.children.last();
    const QString text = m_tree.textOf(node.begin, inner.begin) + braced(inner);
    if (!synchronisationIn(&m_function))
        return text;
    return (node.name.isEmpty() ? QString() : code("ks_before_%1: ", node.name)) +
           code("ks_pad(ks_state);\n") + text;
}

/// `result` is what a return gives, or empty.
QString FunctionRewriter::jump(const Node& node, const QString& result) {
    const bool hasResult = m_function.type->kind != CType::Kind::Void;
    const QString effects = hasResult || result.isEmpty() ? QString() : result + "; ";
    const Node* target = targetOf(node);
    if (m_detour && m_detour->jumps.contains(&node)) {
        const QString keep = hasResult && !result.isEmpty() ? code("ks_result = %1; ", result) : effects;
        return code("{ %1ks_jump%2 = %3; goto ks_detour%2; }\n", keep, m_detour->number,
                    choiceOf(node, *target));
    }
    if (node.kind == Kind::Return && hasResult)
        return "return " + result + ";\n";
    if (node.kind == Kind::Return)
        return code(m_role == Role::Kernel ? "{ %1goto ks_exit; }\n" : "{ %1return; }\n", effects);
    const bool staysInDetour = node.kind == Kind::Goto && m_detour && synchronisationIn(&m_function);
    QString text = staysInDetour ? code("goto ks_before_%1;\n", node.name) : m_tree.textOf(node) + ";\n";
    if (node.kind != Kind::Goto || !m_settings.control || !target || target->begin > node.begin)
        return text;
    const QString rounds = temporary();
    m_declared += code("uint %1 = 0;\n", rounds);
    QString goesOn = code("ks_continues(ks_state, %1, ++%2)", m_tables.site(node, Site::Kind::Loop), rounds);
    if (const Node* barrier =
            m_detour && target->begin >= m_detour->begin ? nullptr : synchronisationIn(&m_function))
        goesOn = code("ks_vote(ks_state, %1, %2)", conditionSite(node, barrier), goesOn);
    const QString nextRound = isRecording() ? code("ks_path = ks_deeper(ks_path, %1, 0, 0); ",
                                                   m_tables.site(node, Site::Kind::Loop))
                                            : QString();
    return code("{ %1if (%2) %3}\n", nextRound, goesOn, text);
}

/// What follows the function's last statement, before a kernel's exit.
QString FunctionRewriter::functionEnd() {
    const bool synchronises = synchronisationIn(&m_function);
    QString padding = synchronises ? code("ks_pad(ks_state);\n") : QString();
    if (synchronises)
        m_declared += code("int ks_deferred = 0; ks_CHOICE;\n");
    if (m_function.type->kind == CType::Kind::Void || !m_settings.control)
        return padding;
    m_declared += code("%1 ks_result = %2;\n", m_function.type->spelling,
                       m_function.type->kind == CType::Kind::Record ? "{}" : "0");
    const bool isUsed = std::ranges::any_of(m_tree.declarations, [this](const Node* declaration) {
        return declaration->find([this](const Node& node) {
            return node.kind == Kind::Call && node.name == m_function.name &&
                   node.parent->kind != Kind::Block;
        });
    });
    QString report;
    if (isUsed && m_settings.memory) {
        const int site = m_tables.site(m_function, Site::Kind::Condition);
        m_tables.siteAt(site).name = m_function.name;
        report = code("if (%1) ks_report(ks_state, ks_UNSET, %2, 0, 0, 0, 0);\n",
                      code(synchronises ? "!ks_deferred" : "true"), site);
    }
    return report + padding + code("return ks_result;\n");
}

} // namespace kernelscope
