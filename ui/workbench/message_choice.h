#pragma once

#include <QString>

#include <functional>

namespace kernelscope {

/// A button beside a message, and what pressing it does.
struct MessageChoice {
    QString text;
    std::function<void()> act;
};

} // namespace kernelscope
