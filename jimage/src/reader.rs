//! The one bounds-checked way to read borrowed bytes.

use crate::ByteOrder;

/// The bytes that are still to be read. Each method gives `None` if there are too few.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u32(&mut self, order: ByteOrder) -> Option<u32> {
        Some(order.u32(self.take(4)?.try_into().ok()?))
    }

    pub fn u64(&mut self, order: ByteOrder) -> Option<u64> {
        let bytes = self.take(8)?.try_into().ok()?;
        Some(match order {
            ByteOrder::Little => u64::from_le_bytes(bytes),
            ByteOrder::Big => u64::from_be_bytes(bytes),
        })
    }

    /// A big-endian number of at most eight bytes.
    pub fn number(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}
