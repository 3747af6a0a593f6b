package shop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;
import shop.model.Order;
import shop.support.Timing;

class TillTest {
    @Test
    void plain() {
        new Till();
    }

    @Test
    @ExtendWith(Timing.class)
    void extended() {}

    @ParameterizedTest
    @ValueSource(ints = 1)
    void parameterized(int count) {
        assertEquals(1, count);
    }

    @Test
    void mocks() {
        Prices prices = mock(Prices.class);
        when(prices.of("tea")).thenReturn(3);
        assertEquals(3, prices.of("tea"));
    }

    @Test
    void writes() throws Exception {
        assertEquals("{\"count\":0}", new ObjectMapper().writeValueAsString(new Order()));
    }

    @Test
    void reads() throws Exception {
        assertEquals(2, new ObjectMapper().readValue("{\"count\":2}", Order.class).getCount());
    }

    @Nested
    @ExtendWith(MockitoExtension.class)
    class Injected {
        @Mock
        private Prices prices;

        @InjectMocks
        private Till till;

        @Test
        void totals() {
            when(prices.of("tea")).thenReturn(3);
            assertEquals(6, till.total("tea", 2));
        }
    }
}
