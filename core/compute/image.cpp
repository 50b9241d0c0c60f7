#include "image.h"

#include "quirks.h"

#include <cstring>

namespace kernelscope {
namespace {

std::array<std::size_t, 3> originOf(const Region& region) {
    return {region.x, region.y, region.z};
}

std::array<std::size_t, 3> extentOf(const Region& region) {
    return {region.width, region.height, region.depth};
}

detail::ElementType colorTypeOf(cl_channel_type channel) {
    switch (channel) {
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32: return detail::elementType<types::Int4>();
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
    case CL_UNSIGNED_INT32: return detail::elementType<types::Uint4>();
    default: return detail::elementType<types::Float4>();
    }
}

/// Puts an image command in its place in the runtime's queue.
template <class Command>
cl::Event enqueue(const Runtime& runtime, const WaitList& after, Command command) {
    cl::Event event;
    detail::guarded([&] {
        const std::optional<cl::Device> other = quirks::deviceForImageCommands(runtime.device());
        if (!other)
            return command(runtime.queue(), after, event);
        const cl::CommandQueue detour(runtime.context(), *other,
                                      runtime.queue().getInfo<CL_QUEUE_PROPERTIES>());
        command(detour, WaitList{runtime.marker(after)}, event);
        runtime.queue().flush();
        detour.finish();
    });
    return event;
}

} // namespace

Image::Image(const Runtime& runtime, const ImageOptions& options) : m_runtime(runtime), m_options(options) {
    const bool hasDepth = options.type == ImageType::Image3D || options.type == ImageType::Image2DArray;
    const bool isLine = options.type == ImageType::Image1D || options.type == ImageType::Image1DBuffer;
    if (options.width == 0 || options.height == 0 || options.depth == 0 || (!hasDepth && options.depth > 1) ||
        (isLine && options.height > 1))
        detail::refuse(QString("An image of this type cannot be %1 x %2 x %3.")
                           .arg(options.width)
                           .arg(options.height)
                           .arg(options.depth),
                       CL_INVALID_IMAGE_SIZE);
    if (std::ranges::none_of(
            supportedFormats(runtime, options.type, options.access), [&](const cl::ImageFormat& format) {
                return format.image_channel_order == options.format.image_channel_order &&
                       format.image_channel_data_type == options.format.image_channel_data_type;
            }))
        detail::refuse(
            "The device has no images of this format; Image::supportedFormats() lists those it has.",
            CL_IMAGE_FORMAT_NOT_SUPPORTED);

    cl_image_desc description = {};
    description.image_type = cl_mem_object_type(options.type);
    description.image_width = options.width;
    if (options.type == ImageType::Image1DArray)
        description.image_array_size = options.height;
    else if (!isLine)
        description.image_height = options.height;
    if (hasDepth)
        (options.type == ImageType::Image3D ? description.image_depth : description.image_array_size) =
            options.depth;
    if (options.type == ImageType::Image1DBuffer) {
        // Only an image that exists can tell the size of its pixels.
        const std::size_t bytes =
            Image(runtime, {ImageType::Image1D, 1, 1, 1, options.format, options.access}).pixelSize();
        detail::guarded(
            [&] { m_pixels = cl::Buffer(runtime.context(), CL_MEM_READ_WRITE, bytes * options.width); });
        description.buffer = m_pixels();
    }
    cl_int status = CL_SUCCESS;
    m_image = cl::Image2D(clCreateImage(runtime.context()(), cl_mem_flags(options.access), &options.format,
                                        &description, nullptr, &status));
    if (status != CL_SUCCESS)
        throw toError(cl::Error(status, "clCreateImage"));
    m_pixelSize = m_image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
}

std::vector<cl::ImageFormat> Image::supportedFormats(const Runtime& runtime, ImageType type, Access access) {
    std::vector<cl::ImageFormat> formats;
    detail::guarded([&] {
        if (runtime.device().getInfo<CL_DEVICE_IMAGE_SUPPORT>())
            runtime.context().getSupportedImageFormats(cl_mem_flags(access), cl_mem_object_type(type),
                                                       &formats);
    });
    return formats;
}

cl::Event Image::enqueueRead(std::span<std::byte> bytes, const std::optional<Region>& region,
                             const WaitList& after) const {
    const Region box = checked(region, bytes.size());
    return enqueue(m_runtime, after,
                   [&](const cl::CommandQueue& queue, const WaitList& first, cl::Event& event) {
                       queue.enqueueReadImage(m_image, CL_FALSE, originOf(box), extentOf(box), 0, 0,
                                              bytes.data(), &first, &event);
                   });
}

cl::Event Image::enqueueWrite(std::span<const std::byte> bytes, const std::optional<Region>& region,
                              const WaitList& after) const {
    const Region box = checked(region, bytes.size());
    return enqueue(m_runtime, after,
                   [&](const cl::CommandQueue& queue, const WaitList& first, cl::Event& event) {
                       queue.enqueueWriteImage(m_image, CL_FALSE, originOf(box), extentOf(box), 0, 0,
                                               bytes.data(), &first, &event);
                   });
}

cl::Event Image::fill(const void* color, detail::ElementType type, const std::optional<Region>& region,
                      const WaitList& after) const {
    const auto wanted = colorTypeOf(m_options.format.image_channel_data_type);
    if (type != wanted)
        detail::refuse(QString("This image is filled with a %1, not a %2.").arg(wanted.name(), type.name()));
    const Region box = checked(region);
    // The call takes the same 16 bytes whatever their type.
    cl_uint4 bits;
    std::memcpy(&bits, color, sizeof bits);
    return enqueue(m_runtime, after,
                   [&](const cl::CommandQueue& queue, const WaitList& first, cl::Event& event) {
                       queue.enqueueFillImage(m_image, bits, originOf(box), extentOf(box), &first, &event);
                   });
}

cl::Event Image::copyTo(const Image& target, const std::optional<Region>& region,
                        const std::optional<Region>& targetRegion, const WaitList& after) const {
    detail::requireSameContext(m_runtime, target.m_runtime);
    const Region from = checked(region);
    const Region to = target.checked(targetRegion);
    if (extentOf(from) != extentOf(to))
        detail::refuse("The two regions of a copy differ in size.");
    return enqueue(m_runtime, after,
                   [&](const cl::CommandQueue& queue, const WaitList& first, cl::Event& event) {
                       queue.enqueueCopyImage(m_image, target.m_image, originOf(from), originOf(to),
                                              extentOf(from), &first, &event);
                   });
}

Region Image::checked(const std::optional<Region>& region) const {
    const Region whole{.width = m_options.width, .height = m_options.height, .depth = m_options.depth};
    const Region box = region.value_or(whole);
    for (int i = 0; i < 3; ++i)
        if (extentOf(box)[i] == 0 || originOf(box)[i] > extentOf(whole)[i] ||
            extentOf(box)[i] > extentOf(whole)[i] - originOf(box)[i])
            detail::refuse(QString("The region is empty, or does not lie within the image of %1 x %2 x %3.")
                               .arg(whole.width)
                               .arg(whole.height)
                               .arg(whole.depth));
    return box;
}

Region Image::checked(const std::optional<Region>& region, std::size_t bytes) const {
    const Region box = checked(region);
    if (bytes != box.count() * m_pixelSize)
        detail::refuse(QString("%1 pixels take %2 bytes, but %3 were given.")
                           .arg(box.count())
                           .arg(box.count() * m_pixelSize)
                           .arg(bytes));
    return box;
}

std::size_t Image::elementsIn(const std::optional<Region>& region, std::size_t elementSize) const {
    if (m_pixelSize % elementSize != 0)
        detail::refuse(QString("A pixel of %1 bytes cannot be read as elements of %2.")
                           .arg(m_pixelSize)
                           .arg(elementSize));
    return checked(region).count() * (m_pixelSize / elementSize);
}

cl::Sampler makeSampler(const Runtime& runtime, SamplerOptions options) {
    if (!options.normalized &&
        (options.addressing == Addressing::Repeat || options.addressing == Addressing::MirroredRepeat))
        detail::refuse("A sampler that repeats needs normalized coordinates.");
    return detail::guarded([&] {
        return cl::Sampler(runtime.context(), options.normalized, cl_addressing_mode(options.addressing),
                           cl_filter_mode(options.filtering));
    });
}

} // namespace kernelscope
