package rooms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BookingTest {
    @Test
    void theOddGuestGetsARoom() {
        assertEquals(2, Booking.rooms(3));
    }

    @Test
    void aGroupGetsARoomFree() {
        assertEquals(180, Booking.price(4));
        assertEquals(810, Booking.price(20));
    }
}
