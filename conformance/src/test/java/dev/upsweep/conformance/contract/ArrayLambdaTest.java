package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.ArrayLambdaContract;

@OnPolicies
class ArrayLambdaTest extends ArrayLambdaContract {}
