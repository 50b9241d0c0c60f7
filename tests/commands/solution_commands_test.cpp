#include "tests/commands/every_command.h"
#include "tests/support/test_registry.h"

class SolutionCommandsTest : public kernelscope::test::EveryCommand {
public:
    SolutionCommandsTest() : EveryCommand("solution") {}
};

KERNELSCOPE_TEST(SolutionCommandsTest)
