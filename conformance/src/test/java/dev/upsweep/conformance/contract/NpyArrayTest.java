package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.NpyArrayContract;

@OnPolicies
class NpyArrayTest extends NpyArrayContract {}
