package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.AtomicContract;

@OnPolicies
class AtomicTest extends AtomicContract {}
