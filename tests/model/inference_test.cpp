#include "core/model/inference.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;

class InferenceTest : public QObject {
    Q_OBJECT

    static KernelSignature kernelNamed(const QString& name, const QString& argument) {
        return {name, {{argument, ArgumentKind::Global, Type::numeric(Scalar::Float)}}};
    }

private slots:
    void aRenamedKernelKeepsItsLaunch() {
        const QString source = "kernel void k(global float* a) { a[get_global_id(0)] = 1; }";
        Job job = inferJob({}, kernelNamed("k", "a"), source, Inputs::Samples);
        setGlobalSize(job, {"77"});
        job = inferJob(job, {kernelNamed("other", "b"), kernelNamed("renamed", "a")}, "k", source,
                       Inputs::Samples);
        QCOMPARE(job.steps[0].kernel, "renamed");
        QCOMPARE(job.param(globalParam(0))->value, 77);
    }
};

KERNELSCOPE_TEST(InferenceTest)
#include "inference_test.moc"
