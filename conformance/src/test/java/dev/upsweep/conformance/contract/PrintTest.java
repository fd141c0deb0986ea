package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.PrintContract;
import dev.upsweep.testkit.rehearsal.Rehearsal;

/** A GPU prints past {@link System#out}, so {@code GpuPrintTest} reads another process's output. */
@OnPolicies({"reference", "cpu", Rehearsal.NAME})
class PrintTest extends PrintContract {}
