#pragma once

#include "buffer.h"

namespace kernelscope {

enum class ImageType {
    Image1D = CL_MEM_OBJECT_IMAGE1D,
    Image1DBuffer = CL_MEM_OBJECT_IMAGE1D_BUFFER, ///< It gets a buffer of its own.
    Image1DArray = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    Image2D = CL_MEM_OBJECT_IMAGE2D,
    Image2DArray = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    Image3D = CL_MEM_OBJECT_IMAGE3D,
};

struct ImageOptions {
    ImageType type = ImageType::Image2D;
    /// The layers of an array are its last dimension: the height in 1D, the depth in 2D.
    std::size_t width = 1, height = 1, depth = 1;
    cl::ImageFormat format = {CL_RGBA, CL_UNORM_INT8};
    /// What kernels may do. The host may always read and write.
    Access access = Access::ReadWrite;
};

/// Pixels in device memory, in a format chosen at run time. Copies share them, and any thread may use them.
/// Host data is tightly packed, in elements that are a pixel or an equal part of one. Without a region, a
/// call covers the whole image.
class Image {
public:
    /// The pixels start undefined. Throws where the device lacks the format.
    Image(const Runtime& runtime, const ImageOptions& options);

    static std::vector<cl::ImageFormat> supportedFormats(const Runtime& runtime,
                                                         ImageType type = ImageType::Image2D,
                                                         Access access = Access::ReadWrite);

    const Runtime& runtime() const { return m_runtime; }
    const cl::Memory& handle() const { return m_image; }
    const ImageOptions& options() const { return m_options; }
    /// In bytes.
    std::size_t pixelSize() const { return m_pixelSize; }

    template <Element T>
    std::vector<T> read(const std::optional<Region>& region = {}, const WaitList& after = {}) const {
        std::vector<T> values(elementsIn(region, sizeof(T)));
        waitFor(enqueueRead(std::as_writable_bytes(std::span(values)), region, after));
        return values;
    }
    template <Element T>
    QFuture<std::vector<T>> readAsync(const std::optional<Region>& region = {},
                                      const WaitList& after = {}) const {
        const auto values = std::make_shared<std::vector<T>>(elementsIn(region, sizeof(T)));
        return detail::futureResult(enqueueRead(std::as_writable_bytes(std::span(*values)), region, after),
                                    values);
    }
    template <std::ranges::contiguous_range Values>
        requires Element<std::ranges::range_value_t<Values>>
    void write(const Values& values, const std::optional<Region>& region = {},
               const WaitList& after = {}) const {
        waitFor(enqueueWrite(std::as_bytes(std::span(values)), region, after));
    }
    /// `bytes` must stay alive until the event has completed.
    [[nodiscard]] cl::Event enqueueRead(std::span<std::byte> bytes, const std::optional<Region>& region = {},
                                        const WaitList& after = {}) const;
    [[nodiscard]] cl::Event enqueueWrite(std::span<const std::byte> bytes,
                                         const std::optional<Region>& region = {},
                                         const WaitList& after = {}) const;

    /// Int4 or Uint4 for the formats of plain integers, and Float4 for the others.
    template <Numeric T>
        requires(sizeof(T) == 4)
    cl::Event fill(const Vector<T, 4>& color, const std::optional<Region>& region = {},
                   const WaitList& after = {}) const {
        return fill(&color, detail::elementType<Vector<T, 4>>(), region, after);
    }
    cl::Event copyTo(const Image& target, const std::optional<Region>& region = {},
                     const std::optional<Region>& targetRegion = {}, const WaitList& after = {}) const;

private:
    Region checked(const std::optional<Region>& region) const;
    Region checked(const std::optional<Region>& region, std::size_t bytes) const;
    std::size_t elementsIn(const std::optional<Region>& region, std::size_t elementSize) const;
    cl::Event fill(const void* color, detail::ElementType type, const std::optional<Region>& region,
                   const WaitList& after) const;

    Runtime m_runtime;
    ImageOptions m_options;
    cl::Buffer m_pixels; ///< Of an Image1DBuffer.
    cl::Image2D m_image; ///< Holds any kind of image, since cl::Image cannot be a member.
    std::size_t m_pixelSize = 0;
};

enum class Addressing {
    None = CL_ADDRESS_NONE,
    ClampToEdge = CL_ADDRESS_CLAMP_TO_EDGE,
    Clamp = CL_ADDRESS_CLAMP,
    Repeat = CL_ADDRESS_REPEAT,
    MirroredRepeat = CL_ADDRESS_MIRRORED_REPEAT,
};

enum class Filtering { Nearest = CL_FILTER_NEAREST, Linear = CL_FILTER_LINEAR };

struct SamplerOptions {
    /// Coordinates run from 0 to 1, rather than in pixels.
    bool normalized = false;
    Addressing addressing = Addressing::ClampToEdge;
    Filtering filtering = Filtering::Nearest;
};

cl::Sampler makeSampler(const Runtime& runtime, SamplerOptions options = {});

} // namespace kernelscope
