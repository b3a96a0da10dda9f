package parcels;

/** Prices in cents, by weight. */
public final class Postage {
    static final int LETTER = 100;

    private Postage() {
    }

    public static int of(int grams) {
        return grams <= LETTER ? 95 : 300 + grams / 10;
    }
}
