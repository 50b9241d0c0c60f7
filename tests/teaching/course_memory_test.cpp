#include "tests/support/test_registry.h"
#include "tests/teaching/course_case.h"

class CourseMemoryTest : public QObject {
    Q_OBJECT

    kernelscope::test::CourseCase m_case;

private slots:
    void onlyTheTechniquePasses_data() { m_case.addRows(18, 25); }
    void onlyTheTechniquePasses() { m_case.verifyRow(); }
};

KERNELSCOPE_TEST(CourseMemoryTest)
#include "course_memory_test.moc"
