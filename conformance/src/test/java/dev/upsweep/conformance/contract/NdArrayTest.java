package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.NdArrayContract;

@OnPolicies
class NdArrayTest extends NdArrayContract {}
