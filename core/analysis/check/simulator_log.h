#pragma once

#include "core/model/array.h"

// Reads what Oclgrind writes to its error stream. A pure function of the text, which may be anything.
namespace kernelscope {

/// One work-item at one place in the program's whole text.
struct SimulatedAccess {
    /// Three numbers each, or none where Oclgrind names none.
    Shape item, group;
    /// 0 where unknown.
    int line = 0, column = 0;
    bool writes = false;
    /// It copies a whole struct or array.
    bool copies = false;
};

struct SimulatorMessage {
    enum class Kind {
        BadAddress,
        BadIndex,
        Misaligned,
        Race,
        Divergence,
        NoWait,
        UnsetValue,
        UnsetCondition,
        UnsetAddress,
        Fatal,
        Unknown
    };

    Kind kind = Kind::Unknown;
    /// Its own first line; for a fatal error, the reason.
    QString headline;
    QString kernel;
    /// global, local, private or constant, where it gives an address.
    QString space;
    quint64 address = 0;
    /// The bytes of a bad address; a bad index and its array's length; the work-items that reached a
    /// barrier and all of the group.
    qint64 figure = 0, outOf = 0;
    /// At least one. A race has two, and so has a group that went to different barriers.
    QList<SimulatedAccess> accesses;
};

struct SimulatorLog {
    QList<SimulatorMessage> messages;
    /// Oclgrind reached its limit of messages, and kept the rest to itself.
    bool cutShort = false;
};

SimulatorLog parseSimulatorLog(const QString& text);

} // namespace kernelscope
