/** The primitives that bring equal keys together in hash tables: joins and grouped reductions. */
package dev.upsweep.internal.hash;
