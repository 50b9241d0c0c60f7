#include "tests/support/test_registry.h"
#include "tests/teaching/course_case.h"

class CoursePatternsTest : public QObject {
    Q_OBJECT

    kernelscope::test::CourseCase m_case;

private slots:
    void onlyTheTechniquePasses_data() { m_case.addRows(11, 17); }
    void onlyTheTechniquePasses() { m_case.verifyRow(); }
};

KERNELSCOPE_TEST(CoursePatternsTest)
#include "course_patterns_test.moc"
