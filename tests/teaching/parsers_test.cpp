#include "core/analysis/check/findings.h"
#include "core/analysis/cost/instruction_counts.h"
#include "core/model/files/catalog.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

class ParsersTest : public QObject {
    Q_OBJECT

    /// As Oclgrind 21.10 writes them. The last source line imitates a report.
    const QByteArray m_log = R"(
Invalid write of size 4 at global memory address 0x1000000000100
	Kernel: shift
	Entity: Global(63,0,0) Local(15,0,0) Group(3,0,0)
	  store i32 %0, i32 addrspace(1)* %arrayidx, align 4, !dbg !25
	At line 3 (column 16) of input.cl:
	  out[i + 1] = i;
	
something from another library

Work-group divergence detected (barrier)
	Kernel:     half_wait
	Work-group: (2,0,0)
	Only 4 out of 16 work-items executed barrier
	  call spir_func void @_Z7barrierj(i32 noundef 1) #5, !dbg !23
	At line 2 (column 9) of input.cl:
	  barrier(CLK_LOCAL_MEM_FENCE);
	
OCLGRIND FATAL ERROR (./src/plugins/Uninitialized.cpp:194)
Work item needed to access private memory!
	Kernel: k
	Entity: Global(0,0,0) Local(0,0,0) Group(0,0,0)
	Debugging information not available.

Read-write data race at local memory address 0x1000000000000
	Kernel: k
	
	First entity:  Global(1,2,0) Local(0,0,0) Group(1,0,0)
	  %1 = load i32, i32 addrspace(1)* %arrayidx, align 4, !dbg !20
	At line 3 (column 6) of input.cl:
	  o[0]+=1;
	
	Second entity: Global(0,0,0) Local(0,0,0) Group(0,0,0)
	  store i32 %add, i32 addrspace(1)* %arrayidx, align 4, !dbg !20
	At line 2 (column 6) of input.cl:
	Kernel: other
	
Oclgrind: 3 errors generated - suppressing further errors
)";

    const QByteArray m_counts = R"(printed without an endInstructions executed for kernel 'k':
            1088 - phi
             100 - call llvm.fmuladd.v4f32()
              10 - load constant (40 bytes)
              20 - load global (320 bytes)
               7 - load private (28 bytes)
               5 - call _Z6vload4mPU3AS3Kd()
               3 - call _Z10atomic_incPU3AS1Vi()
               2 - call _Z4sqrtDv2_f()
               1 - call _Z3minii()

12 - fadd
Instructions executed for kernel 'k':
               4 - fadd
)";

private slots:
    void reportsAreRead() {
        using Kind = SimulatorMessage::Kind;
        const SimulatorLog log = parseSimulatorLog(m_log);
        QVERIFY(log.cutShort);
        QCOMPARE(log.messages.size(), 4);
        const SimulatorMessage& write = log.messages[0];
        QVERIFY(write.kind == Kind::BadAddress && write.address == 0x1000000000100 &&
                write.accesses[0].writes);
        QCOMPARE(write.accesses[0].item, Shape({63, 0, 0}));
        QCOMPARE(log.messages[1].accesses[0].group, Shape({2, 0, 0}));
        QCOMPARE(log.messages[1].outOf, 16);
        QCOMPARE(log.messages[2].headline, "Work item needed to access private memory!");
        const SimulatorMessage& race = log.messages[3];
        QCOMPARE(race.kernel, "k");
        QVERIFY(race.accesses.size() == 2 && !race.accesses[0].writes && race.accesses[1].writes &&
                race.accesses[1].line == 2);
    }

    void countsAreRead() {
        QCOMPARE(parseInstructionCounts(m_counts)["k"], CostFigures({{"instructions", 152},
                                                                     {"float_operations", 808},
                                                                     {"global_loads", 30},
                                                                     {"global_atomics", 3},
                                                                     {"global_bytes", 384},
                                                                     {"local_loads", 5},
                                                                     {"local_bytes", 160}}));
    }

    void damagedTextIsSurvived() {
        const Job job = loadJob(casePath("off_by_one.cl"));
        const ProgramText program(job, {});
        DataFiles dataFiles;
        const PlannedJob planned(job, {}, limitsOf({}), dataFiles);
        QRandomGenerator random(6);
        for (int round = 0; round < 1000; ++round) {
            const SimulatorLog log = parseSimulatorLog(mutated(mutated(m_log, random), random));
            for (const Finding& finding : findingsIn(log, planned, program))
                QVERIFY(finding.count > 0 && finding.item.size() == 3 && finding.at.line <= 4 &&
                        !finding.at.message.isEmpty());
            for (const CostFigures& figures : parseInstructionCounts(mutated(m_counts, random)))
                for (const double figure : figures)
                    QVERIFY(figure >= 0 && std::isfinite(figure));
        }
    }
};

KERNELSCOPE_TEST(ParsersTest)
#include "parsers_test.moc"
