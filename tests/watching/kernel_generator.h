#pragma once

#include <QRandomGenerator>
#include <QStringList>

namespace kernelscope::test {

/// Writes right kernels in random styles, and the same with one fault each. They suit launchingEachKernel(),
/// and the faulty line has the comment that surprisesIn() looks for.
class KernelGenerator {
public:
    enum class Fault {
        None,
        GlobalBounds,
        LocalBounds,
        PrivateBounds,
        NoBarrier,
        WrongFence,
        AcrossGroups,
        Divergence,
        UnsetLocal,
        UnsetPrivate,
        DivisionByZero
    };
    static constexpr int faultCount = int(Fault::DivisionByZero);

    /// One seed gives one kernel, whatever its fault.
    KernelGenerator(quint32 seed, Fault fault)
        : m_random(seed), m_fault(fault), m_name(QString("k%1").arg(seed)) {}

    const QString& name() const { return m_name; }
    QString source();

private:
    QString pick(const QStringList& choices) { return choices[m_random.bounded(int(choices.size()))]; }
    QString unless(Fault fault, const QString& right, const QString& wrong) const {
        return m_fault == fault ? wrong : right;
    }
    QString finding(std::initializer_list<Fault> faults) const;
    void access(const QString& space, const QString& array, const QString& index, bool writes,
                const QString& comment);
    void barrier();
    void exchange(bool hasFault);

    QRandomGenerator m_random;
    const Fault m_fault;
    const QString m_name;
    QStringList m_helpers;
    QStringList m_body;
    int m_names = 0;
};

} // namespace kernelscope::test
