package parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostageTest {
    @ParameterizedTest
    @CsvSource({"20, 95", "2000, 500"})
    void growsWithWeight(int grams, int cents) {
        assertEquals(cents, Postage.of(grams));
    }
}
