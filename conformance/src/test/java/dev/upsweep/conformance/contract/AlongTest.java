package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.AlongContract;

@OnPolicies
class AlongTest extends AlongContract {}
