from tests.batches.race import race as race
