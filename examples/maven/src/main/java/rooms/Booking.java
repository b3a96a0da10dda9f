package rooms;

/** What a party needs and pays for one night. */
public final class Booking {
    static final int BEDS = 2;
    static final int RATE = 90;
    static final int GROUP = 10;

    private Booking() {
    }

    public static int rooms(int guests) {
        return (int) Math.ceil(guests / (double) BEDS);
    }

    /** A group gets one room free. */
    public static int price(int guests) {
        int paid = rooms(guests);
        if (guests >= GROUP) {
            paid--;
        }
        return paid * RATE;
    }
}
