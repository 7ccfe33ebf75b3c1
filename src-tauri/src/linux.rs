//! Two settings that must be made before any thread starts.
#![allow(clippy::disallowed_methods, reason = "this is the window's own layer for the system")]

pub fn prepare() {
    // Both only save time or memory, so a refusal changes nothing else.
    // The allocator would give each thread 2 MiB pages of its own, which doubles our memory.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    // Without a graphics card, WebKit draws through emulated OpenGL, and spends seconds compiling shaders.
    let has_card = ["/dev/dri/renderD128", "/dev/nvidia0", "/dev/dxg"]
        .iter()
        .any(|device| std::path::Path::new(device).exists());
    if !has_card {
        let _ = glib::setenv("WEBKIT_DISABLE_DMABUF_RENDERER", "1", false);
    }
}
