#pragma once

#include "core/protocol/messages.h"

namespace kernelscope {

/// Learns a link's delay from pings, and how the worker's clock stands to ours.
class LinkClock {
public:
    void add(const protocol::Pong& pong, double now) {
        // The quickest answer waited least in queues, so it tells the most.
        if (const double took = now - pong.sent; m_pongs++ == 0 || took < m_roundTrip) {
            m_roundTrip = took;
            m_offset = pong.sent + took / 2 - pong.answered;
        }
    }

    int pongs() const { return m_pongs; }
    /// In seconds; 0 before the first Pong.
    double roundTrip() const { return m_roundTrip; }

    void moveToOurClock(QList<Span>& spans) const {
        for (Span& span : spans) {
            span.start += m_offset;
            span.end += m_offset;
        }
    }

private:
    int m_pongs = 0;
    double m_roundTrip = 0;
    double m_offset = 0;
};

} // namespace kernelscope
