#include "tests/viewer/x11.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "tests/viewer/process.h"

// Last, for the sake of the headers above.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

namespace raylume::test {
namespace {

struct Close {
    void operator()(Display* display) const { XCloseDisplay(display); }
};

std::unique_ptr<Display, Close> connect(const std::string& name) {
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
    std::unique_ptr<Display, Close> display(XOpenDisplay(name.c_str()));
    if (!display) throw std::runtime_error("cannot open the display " + name);
    return display;
}

std::string uri_of(const std::filesystem::path& file) {
    std::string uri = "file://";
    for (const char byte : file.string()) {
        uri += byte == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    return uri + "\r\n";
}

}  // namespace

Rectangle X11Window::area() const {
    XWindowAttributes attributes{};
    XGetWindowAttributes(connect(display).get(), id, &attributes);
    return {0, 0, attributes.width, attributes.height};
}

Image X11Window::grab(const Rectangle& area) const {
    const auto connection = connect(display);
    XImage* shot = XGetImage(connection.get(), id, area.x, area.y, area.width, area.height, AllPlanes, ZPixmap);
    if (shot == nullptr) return {};
    Image image{area.width, area.height};
    for (int y = 0; y < area.height; ++y) {
        for (int x = 0; x < area.width; ++x) {
            const unsigned long pixel = XGetPixel(shot, x, y);
            for (const unsigned shift : {16, 8, 0}) image.rgba.push_back(static_cast<std::uint8_t>(pixel >> shift));
            image.rgba.push_back(255);
        }
    }
    XDestroyImage(shot);
    return image;
}

void X11Window::drop(const std::filesystem::path& file) const {
    const auto connection = connect(display);
    Display* x = connection.get();
    const auto atom = [x](const char* name) { return XInternAtom(x, name, False); };
    const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
    const auto send = [&](const char* message, std::array<unsigned long, 3> words) {
        XEvent event{.xclient = {.type = ClientMessage, .window = id, .message_type = atom(message), .format = 32}};
        std::ranges::copy(words, event.xclient.data.l);
        XSendEvent(x, id, False, NoEventMask, &event);
    };
    const auto receive = [&](int type) {
        XEvent event{};
        if (!eventually([&] { return XCheckTypedEvent(x, type, &event) == True; })) {
            throw std::runtime_error("the window does not take the drop");
        }
        return event;
    };

    constexpr unsigned long protocol_version = 5;
    XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);
    send("XdndEnter", {source, protocol_version << 24U, atom("text/uri-list")});
    send("XdndDrop", {source, 0, CurrentTime});
    const XSelectionRequestEvent request = receive(SelectionRequest).xselectionrequest;
    const std::string uri = uri_of(file);
    XChangeProperty(x, request.requestor, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
    XEvent reply{.xselection = {.type = SelectionNotify,
                                .requestor = request.requestor,
                                .selection = request.selection,
                                .target = request.target,
                                .property = request.property}};
    XSendEvent(x, request.requestor, False, NoEventMask, &reply);
    receive(ClientMessage);  // XdndFinished, which must find `source` still there.
}

void X11Window::set_minimised(bool minimised) const {
    const auto connection = connect(display);
    const Atom property = XInternAtom(connection.get(), "WM_STATE", False);
    const std::array<long, 2> state{minimised ? IconicState : NormalState, None};
    XChangeProperty(connection.get(), id, property, property, 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(state.data()), state.size());
}

void X11Window::ask_to_close() const {
    const auto connection = connect(display);
    const Atom protocols = XInternAtom(connection.get(), "WM_PROTOCOLS", False);
    XEvent event{.xclient = {.type = ClientMessage, .window = id, .message_type = protocols, .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(connection.get(), "WM_DELETE_WINDOW", False));
    XSendEvent(connection.get(), id, False, NoEventMask, &event);
}

struct X11Input::State {
    std::unique_ptr<Display, Close> display;
    Window window = 0;
    int x = 0;
    int y = 0;
    unsigned modifiers = 0;
    Time time = 0;

    /// Keys, buttons and motion share all these members. `detail` is the key or the button.
    XEvent event(int type, unsigned detail) {
        time += 100;  // A key that goes up and down again at once would count as held.
        return {.xkey = {.type = type,
                         .display = display.get(),
                         .window = window,
                         .time = time,
                         .x = x,
                         .y = y,
                         .state = modifiers,
                         .keycode = detail,
                         .same_screen = True}};
    }

    void send(XEvent sent) const { XSendEvent(display.get(), window, False, NoEventMask, &sent); }
};

X11Input::X11Input(const X11Window& window) : state_(new State{connect(window.display), window.id}) {}

X11Input::~X11Input() = default;

void X11Input::move(int x, int y) {
    state_->x = x;
    state_->y = y;
    state_->send(state_->event(MotionNotify, 0));
}

void X11Input::button(int number, bool down) {
    state_->send(state_->event(down ? ButtonPress : ButtonRelease, number));
}

void X11Input::key(const std::string& name, bool down) {
    const unsigned mask = name == "ctrl" ? ControlMask : name == "shift" ? ShiftMask : 0;
    const KeySym symbol = name == "ctrl" ? XK_Control_L : name == "shift" ? XK_Shift_L : XStringToKeysym(name.c_str());
    if (symbol == NoSymbol) throw std::runtime_error("there is no key " + name);
    state_->send(state_->event(down ? KeyPress : KeyRelease, XKeysymToKeycode(state_->display.get(), symbol)));
    state_->modifiers = down ? state_->modifiers | mask : state_->modifiers & ~mask;
}

void X11Input::type(std::string_view ascii) {
    for (const char letter : ascii) {
        const KeySym symbol = static_cast<unsigned char>(letter);
        for (const int type : {KeyPress, KeyRelease}) {
            XEvent event = state_->event(type, XKeysymToKeycode(state_->display.get(), symbol));
            if (XLookupKeysym(&event.xkey, 0) != symbol) event.xkey.state |= ShiftMask;
            state_->send(event);
        }
    }
}

void X11Input::resize(int width, int height) { XResizeWindow(state_->display.get(), state_->window, width, height); }

void X11Input::flush() { XSync(state_->display.get(), False); }

}  // namespace raylume::test
