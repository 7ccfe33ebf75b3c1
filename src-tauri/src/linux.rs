//! Two settings that must be made before any thread starts.

pub fn prepare() {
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
