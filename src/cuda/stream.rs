//! Streams and events. `None` stands for the default stream.

use super::Device;
use crate::report::error::Result;
use cudarc::driver::{CudaContext, CudaEvent, result, sys};
use std::sync::Arc;

pub struct Stream {
    pub(super) raw: sys::CUstream,
    context: Arc<CudaContext>,
}

// SAFETY: the driver's handles are thread-safe.
unsafe impl Send for Stream {}
unsafe impl Sync for Stream {}

pub struct Event {
    inner: CudaEvent,
}

pub(super) fn raw(stream: Option<&Stream>) -> sys::CUstream {
    stream.map_or(result::stream::null(), |stream| stream.raw)
}

impl Device {
    pub fn stream(&self) -> Result<Stream> {
        self.bind()?;
        Ok(Stream { raw: result::stream::create(result::stream::StreamKind::Default)?, context: self.context.clone() })
    }

    pub fn record(&self, stream: Option<&Stream>) -> Result<Event> {
        let event = self.context.new_event(Some(sys::CUevent_flags::CU_EVENT_DEFAULT))?;
        // SAFETY: both handles are alive.
        unsafe { result::event::record(event.cu_event(), raw(stream)) }?;
        Ok(Event { inner: event })
    }

    /// Makes the stream's later work wait for the event. The host does not.
    pub fn queue_wait(&self, stream: &Stream, event: &Event) -> Result<()> {
        self.bind()?;
        let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: both handles are alive.
        Ok(unsafe { result::stream::wait_event(stream.raw, event.inner.cu_event(), flags) }?)
    }

    /// Waits for one stream, or for everything.
    pub fn wait(&self, stream: Option<&Stream>) -> Result<()> {
        self.bind()?;
        // SAFETY: the handle is alive.
        let waited =
            stream.map_or_else(result::ctx::synchronize, |stream| unsafe { result::stream::synchronize(stream.raw) });
        // Device printf goes through C's stdout, which is block-buffered on a pipe.
        let _ = std::io::Write::flush(&mut std::io::stdout());
        // SAFETY: a null argument means every open C stream.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        Ok(waited?)
    }
}

impl Event {
    pub fn wait(&self) -> Result<()> {
        Ok(self.inner.synchronize()?)
    }

    /// Waits for both.
    pub fn elapsed_ms(&self, end: &Event) -> Result<f64> {
        Ok(self.inner.elapsed_ms(&end.inner)?.into())
    }
}

// A failure here can only repeat one that has been reported.
impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the driver finishes queued work before it destroys a stream.
        let _ = self.context.bind_to_thread().and_then(|()| unsafe { result::stream::destroy(self.raw) });
    }
}
