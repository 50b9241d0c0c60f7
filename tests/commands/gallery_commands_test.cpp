#include "tests/commands/every_command.h"
#include "tests/support/test_registry.h"

class GalleryCommandsTest : public kernelscope::test::EveryCommand {
public:
    GalleryCommandsTest() : EveryCommand("gallery") {}
};

KERNELSCOPE_TEST(GalleryCommandsTest)
