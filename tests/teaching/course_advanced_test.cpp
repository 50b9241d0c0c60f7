#include "tests/support/test_registry.h"
#include "tests/teaching/course_case.h"

class CourseAdvancedTest : public QObject {
    Q_OBJECT

    kernelscope::test::CourseCase m_case;

private slots:
    void onlyTheTechniquePasses_data() { m_case.addRows(26, 99); }
    void onlyTheTechniquePasses() { m_case.verifyRow(); }
};

KERNELSCOPE_TEST(CourseAdvancedTest)
#include "course_advanced_test.moc"
