#pragma once

#include "core/compute/opencl.h"
#include "tests/bench/measuring.h"

namespace kernelscope::bench {

/// The baseline: host code as people write it by hand, on CLHPP alone.
class BareOpenCl {
public:
    explicit BareOpenCl(const DeviceInfo& wanted) {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices)
                if (QString(device.getInfo<CL_DEVICE_NAME>().c_str()).trimmed() == wanted.name)
                    m_context = cl::Context(device);
        }
        m_queue = cl::CommandQueue(m_context);
        m_program = cl::Program(m_context, source, true);
    }

    const cl::CommandQueue& queue() const { return m_queue; }

    /// The plain method: a work-item a pixel, one launch and one blocking read. Gives the seconds of those
    /// two.
    double mandelbrot(const MandelbrotView& view, int size, int limit, std::vector<int>& counts) {
        counts.resize(std::size_t(size) * size);
        if (!m_counts() || m_counts.getInfo<CL_MEM_SIZE>() != counts.size() * sizeof(int))
            m_counts = cl::Buffer(m_context, CL_MEM_WRITE_ONLY, counts.size() * sizeof(int));
        cl::KernelFunctor<cl::Buffer, int, float, float, float, int> plain(m_program, "plain");
        const double start = os::now();
        plain(cl::EnqueueArgs(m_queue, cl::NDRange(size, size)), m_counts, size, float(view.cx),
              float(view.cy), float(view.span / size), limit);
        m_queue.enqueueReadBuffer(m_counts, CL_TRUE, 0, counts.size() * sizeof(int), counts.data());
        return os::now() - start;
    }

    /// Launches of 64 work-items that swap two buffers, then a read.
    double smallLaunches(int launches) {
        std::vector<int> values(64);
        cl::Buffer in(m_queue, values.begin(), values.end(), false);
        cl::Buffer out(m_queue, values.begin(), values.end(), false);
        cl::Kernel kernel(m_program, "increment");
        const double start = os::now();
        for (int i = 0; i < launches; ++i) {
            kernel.setArg(0, in);
            kernel.setArg(1, out);
            m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, 64, 64);
            std::swap(in, out);
        }
        m_queue.enqueueReadBuffer(in, CL_TRUE, 0, values.size() * sizeof(int), values.data());
        return os::now() - start;
    }

    /// Launches until a flag stays 0, which takes `rounds`. Each round clears the flag and reads it back.
    double countDown(int items, int rounds) {
        std::vector<int> values(items, rounds);
        const cl::Buffer left(m_queue, values.begin(), values.end(), false);
        const cl::Buffer changed(m_context, CL_MEM_READ_WRITE, sizeof(int));
        cl::Kernel kernel(m_program, "count_down");
        kernel.setArg(0, left);
        kernel.setArg(1, changed);
        const double start = os::now();
        for (int flag = 1; flag != 0;) {
            m_queue.enqueueFillBuffer(changed, 0, 0, sizeof(int));
            m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, 64);
            m_queue.enqueueReadBuffer(changed, CL_TRUE, 0, sizeof flag, &flag);
        }
        m_queue.enqueueReadBuffer(left, CL_TRUE, 0, values.size() * sizeof(int), values.data());
        return os::now() - start;
    }

    /// What the driver takes to build `text`, launch its kernel `k` on a million items, and read the result.
    double buildAndLaunch(const QString& text) {
        std::vector<int> values(1 << 20);
        const cl::Buffer buffer(m_queue, values.begin(), values.end(), false);
        const double start = os::now();
        cl::KernelFunctor<cl::Buffer>(cl::Program(m_context, text.toStdString(), true),
                                      "k")(cl::EnqueueArgs(m_queue, values.size()), buffer);
        m_queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data());
        return os::now() - start;
    }

    static constexpr const char* source = R"(
kernel void plain(global int* counts, int size, float cx, float cy, float pitch, int limit) {
    int x = get_global_id(0), y = get_global_id(1), count = 0;
    float cr = cx + (x - size * 0.5f) * pitch, ci = cy - (y - size * 0.5f) * pitch, zr = 0, zi = 0;
    for (; count < limit && zr * zr + zi * zi <= 4; count++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
    }
    counts[y * size + x] = count;
}

kernel void count_down(global int* left, global int* changed) {
    if (--left[get_global_id(0)] > 0 && get_global_id(0) == 0)
        *changed = 1;
}

kernel void increment(global const int* in, global int* out) {
    out[get_global_id(0)] = in[get_global_id(0)] + 1;
})";

private:
    cl::Context m_context;
    cl::CommandQueue m_queue;
    cl::Program m_program;
    cl::Buffer m_counts;
};

} // namespace kernelscope::bench
