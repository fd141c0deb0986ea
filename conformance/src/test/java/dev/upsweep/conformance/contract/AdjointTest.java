package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.AdjointContract;

@OnPolicies
class AdjointTest extends AdjointContract {}
