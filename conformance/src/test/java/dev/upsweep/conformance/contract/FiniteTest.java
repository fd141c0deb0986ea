package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.FiniteContract;

@OnPolicies
class FiniteTest extends FiniteContract {}
