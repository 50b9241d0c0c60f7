#include "tests/support/test_registry.h"
#include "tests/teaching/course_case.h"

class CourseBasicsTest : public QObject {
    Q_OBJECT

    kernelscope::test::CourseCase m_case;

private slots:
    void onlyTheTechniquePasses_data() { m_case.addRows(1, 10); }
    void onlyTheTechniquePasses() { m_case.verifyRow(); }
};

KERNELSCOPE_TEST(CourseBasicsTest)
#include "course_basics_test.moc"
