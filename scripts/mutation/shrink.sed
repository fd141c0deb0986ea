# Makes a copy of the contract suite quick: its large sizes are for tiles, which only a GPU has.
s/int MANY = 70_001/int MANY = 301/
s/int DEPTH = 10_000/int DEPTH = 500/
s/int SIZE = 3_000_017/int SIZE = 317/
s/int SURPLUS = 33_000/int SURPLUS = 33/
s/long DELAY_STEPS = 4_000_000/long DELAY_STEPS = 400/
s/for (int size : sizes)/for (int size : sizes.stream().map(n -> n > 300 ? 33 + n % 37 : n).distinct().filter(n -> n < 4 || n > 16).limit(5).toList())/
s/new Sample(distribution, size, seed++)/new Sample(distribution, size > 300 ? 40 + size % 37 : size, seed++)/
s/@ValueSource(ints = {0, .*MANY - 1})/@ValueSource(ints = {0, MANY - 1})/
s/MANY, 300_001})/MANY})/
s/4_097, 0, MANY - 4_098/97, 0, MANY - 98/
s/5_001, 1)/101, 1)/
s/65_537, 17/537, 17/
s/1_003, 20_001/1_003/
s/Sizes.SECOND_LEVEL/203/g
s/Sizes.THIRD_LEVEL/401/g
s/void \(findsThePublishedNasRanks\|sortsMillionsOfInts\|sortsAMillionDoubles\)/@org.junit.jupiter.api.Disabled &/
/void selectionsFeedSelections\|void anOverflowInAnExactOperator/,/^  }/s/MANY/70_001/

# The simulated device stands in for the rehearsal, and needs no ptxas.
s/new Device(new Rehearsal(Ptxas.find())).root()/SimulatedDevice.correct()/
s/^      requireKernels();//
