#include "tests/commands/every_command.h"
#include "tests/support/test_registry.h"

class StarterCommandsTest : public kernelscope::test::EveryCommand {
public:
    StarterCommandsTest() : EveryCommand("lesson") {}
};

KERNELSCOPE_TEST(StarterCommandsTest)
