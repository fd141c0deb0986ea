package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.TapeContract;

@OnPolicies
class TapeTest extends TapeContract {}
