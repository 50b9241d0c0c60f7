// How many steps of z = z^2 + c until |z| > 2?
// Wheel zooms, drag pans. Edit, and the picture follows.
// The tricks in capitals are parameters. None changes a count.
#include "lanes.h"
#include "colour.h"
#include "deep.h"

Complex next(Complex z, Complex c) {
    reals rest = c.x - z.y * z.y;
    return (Complex){z.x * z.x + rest, (z.x + z.x) * z.y + c.y};
}

// False for infinity and NaN too, which an escaped
// z soon becomes.
ints inside(Complex z) {
    return z.x * z.x + z.y * z.y <= 4;
}

// SKIP_BODY: the cardioid and the large bulb have formulas,
// and never escape.
ints in_body(Complex c) {
    reals u = c.x - 0.25f, q = u * u + c.y * c.y;
    return q * (q + u) < 0.24999f * c.y * c.y - 1e-6f ||
           (c.x + 1) * (c.x + 1) + c.y * c.y < 0.06249f;
}

// LANES pixels share one vector, and CHAINS vectors take turns,
// so that a CPU has work while it waits for a result. A GPU
// does both by itself.
kernel void mandelbrot(global int *counts, global uint *image, int width, int height,
                       real cx, real cy, real step, int limit, int samples,
                       global const real4 *orbit) {
    int left = get_global_id(0) * LANES * CHAINS, row = get_global_id(1);
    if (left >= width || row >= height)
        return;

    Colour sum[CHAINS];
    for (int sample = 0; sample < max(samples, 1); sample++) {
        float2 nudge = place_in_pixel(sample);
        Complex from_centre[CHAINS], c[CHAINS], z[CHAINS];
        ints count[CHAINS];
        EACH_CHAIN(k) {
            reals across = lane_numbers() + (left + k * LANES - width * 0.5f) + nudge.x;
            real down = row - height * 0.5f + nudge.y;
            from_centre[k] = (Complex){across * step, -down * step};
            c[k] = (Complex){cx + across * step, cy - down * step};
            z[k] = (Complex){0, 0};
            count[k] = SKIP_BODY ? (in_body(c[k]) ? (ints)limit : 0) : 0;
        }

#if DEEP
        follow_orbit(orbit, from_centre, limit, z, count);
#else
        Complex earlier[CHAINS];
        ints going[CHAINS];
        EACH_CHAIN(k) {
            earlier[k] = z[k];
            going[k] = count[k] < limit;
        }
        // STRIDE: take many steps between two tests. A pixel that
        // escaped on the way keeps its z from before them.
        for (int stride = 1; stride <= limit / STRIDE; stride++) {
            ints any_going = 0;
            EACH_CHAIN(k) any_going |= going[k];
            if (!any_lane(any_going))
                break;

            Complex ahead[CHAINS];
            EACH_CHAIN(k) ahead[k] = z[k];
            EACH_STEP(i)
                EACH_CHAIN(k) ahead[k] = next(ahead[k], c[k]);

            EACH_CHAIN(k) {
                going[k] &= inside(ahead[k]);
                z[k].x = going[k] ? ahead[k].x : z[k].x;
                z[k].y = going[k] ? ahead[k].y : z[k].y;
                count[k] = going[k] ? (ints)(stride * STRIDE) : count[k];
#if FIND_CYCLES
                // A z that is exactly an earlier one goes
                // round for ever.
                ints cycles = going[k] & (z[k].x == earlier[k].x) & (z[k].y == earlier[k].y);
                count[k] = cycles ? (ints)limit : count[k];
                going[k] ^= cycles;
                if ((stride & (stride - 1)) == 0)
                    earlier[k] = z[k];
#endif
            }
        }

        // The last stride again, step by step, for
        // the exact count.
        EACH_CHAIN(k) {
            ints more = count[k] < limit;
            while (any_lane(more)) {
                Complex ahead = next(z[k], c[k]);
                z[k].x = more ? ahead.x : z[k].x;
                z[k].y = more ? ahead.y : z[k].y;
                count[k] = more ? count[k] + 1 : count[k];
                more &= inside(ahead) & (count[k] < limit);
            }
        }
#endif

        EACH_CHAIN(k) {
            // Further out, |z| tells the fraction of a step,
            // which hides the bands.
            Complex far = next(next(next(z[k], c[k]), c[k]), c[k]);
            floats steps = to_floats(count[k]);
            floats smooth = steps + 4 - quick_log2(quick_log2(to_floats(far.x * far.x + far.y * far.y)));
            Colour shade = colour(smooth, to_uints(count[k]) < limit);
            sum[k] = sample == 0 ? shade : mixed(sum[k], shade);

            int x = left + k * LANES;
            size_t at = (size_t)row * width + x;
            if (sample == 0)
                store_lanes(to_uints(count[k]), (global uint *)counts + at, width - x);
            if (sample + 1 >= samples)
                store_lanes(pixel(sum[k], sample + 1), image + at, width - x);
        }
    }
}
