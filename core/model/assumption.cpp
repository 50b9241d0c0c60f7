#include "core/model/assumption.h"

namespace kernelscope {

QString assumptionsText(const QList<Assumption>& assumptions) {
    QStringList parts;
    for (const auto& [name, value, why] : assumptions)
        if (!value.isNull())
            parts << name + " = " + (value.isObject() ? "a default" : valueText(value).replace(", ", " × "));
    return parts.join(", ");
}

} // namespace kernelscope
