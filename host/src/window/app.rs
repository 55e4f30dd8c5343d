//! The event loop: when to tick, when to draw, and when to rest.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Window, WindowId};

use super::Desk;
use super::clock::{FrameTime, TickClock};
use super::events::Router;
use super::keeper::Keeper;
use super::peripherals::Peripherals;
use super::screen::Screen;
use crate::cli::FlightOptions;
use crate::input::Cockpit;
use crate::session::USUAL_SIZE;
use crate::ui::Menus;

/// How often a window that cannot be seen looks for a reason to wake.
const RESTING: Duration = Duration::from_millis(200);
/// In a multiplayer game, a window that has had no frame for so long flies on without them.
const UNDRAWN: Duration = Duration::from_millis(100);
const UNSEEN_PERIOD: Duration = Duration::from_millis(15);
/// Enough for menus, while the flight stands still.
const IDLE_FPS: f64 = 30.0;
const LOOK_DPS: f64 = 90.0;
/// The start screen walks round the aircraft.
const TURNTABLE_DPS: f64 = 5.0;
/// A driver that has been reset may take this long to offer a device again.
const DEVICE_PATIENCE: Duration = Duration::from_secs(1);

/// What the command line, or the last game process, asks of the window.
pub struct Placing {
    pub size: Option<[u32; 2]>,
    pub position: Option<[i32; 2]>,
    pub max_fps: Option<u32>,
}

pub struct App {
    desk: Desk,
    keeper: Keeper,
    peripherals: Peripherals,
    outcome: Result<()>,
    placing: Placing,
    menus: Menus,
    router: Router,
    clock: TickClock,
    /// Before the window, which must outlive its surface.
    screen: Option<Screen>,
    window: Option<Arc<Window>>,
    title: String,
    full_screen: bool,
    refresh_hz: f64,
    last_frame: Instant,
    last_drawn: Instant,
    next_frame: Instant,
    next_device_try: Instant,
}

impl App {
    pub fn new(desk: Desk, keeper: Keeper, placing: Placing) -> Self {
        let now = Instant::now();
        App {
            desk,
            keeper,
            peripherals: Peripherals::open(),
            outcome: Ok(()),
            placing,
            menus: Menus::default(),
            router: Router::default(),
            clock: TickClock::default(),
            screen: None,
            window: None,
            title: String::new(),
            full_screen: false,
            refresh_hz: 60.0,
            last_frame: now,
            last_drawn: now,
            next_frame: now,
            next_device_try: now,
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let usual = Size::from(LogicalSize::<u32>::from(USUAL_SIZE));
        let size = self.placing.size.map_or(usual, |size| PhysicalSize::<u32>::from(size).into());
        let mut attributes =
            Window::default_attributes().with_title("hardpoint").with_inner_size(size);
        attributes.position =
            self.placing.position.map(|at| PhysicalPosition::<i32>::from(at).into());
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let monitors = event_loop.available_monitors();
        let fastest = monitors.filter_map(|monitor| monitor.refresh_rate_millihertz()).max();
        self.refresh_hz = (f64::from(fastest.unwrap_or(0)) / 1000.0).max(60.0);
        self.open_screen(&window)?;
        self.window = Some(window);
        self.last_frame = Instant::now();
        Ok(())
    }

    fn open_screen(&mut self, window: &Arc<Window>) -> Result<()> {
        self.desk.game.camera.renderer = None;
        self.desk.game.camera.renderer = Some(self.screen.insert(Screen::open(window)?).renderer());
        Ok(())
    }

    /// Gives the exit status.
    pub fn finish(mut self, options: &FlightOptions, json: bool) -> Result<u8> {
        self.outcome?;
        // A display changes a setting by a request, which may still be waiting.
        self.desk.attend();
        self.keeper.save(&mut self.desk);
        self.desk.game.finish(options.screenshot.as_deref(), json)
    }

    fn max_fps(&self) -> Option<f64> {
        let chosen = self.placing.max_fps.unwrap_or(self.desk.settings.window.max_fps);
        (chosen > 0).then(|| f64::from(chosen).max(5.0))
    }

    fn frame_period(&self) -> Duration {
        // A screen that paces the frames itself must not be raced; this catches one that does not.
        let software = self.screen.as_ref().is_none_or(|screen| screen.gpu.is_software());
        let fps = self.max_fps().unwrap_or(self.refresh_hz * if software { 1.0 } else { 1.5 });
        let idle = software && self.desk.standing_still();
        Duration::from_secs_f64(1.0 / if idle { fps.min(IDLE_FPS) } else { fps })
    }

    fn frame(&mut self, window: &Arc<Window>) {
        let start = Instant::now();
        let elapsed = start - std::mem::replace(&mut self.last_frame, start);
        self.next_frame = (self.next_frame + self.frame_period()).max(start).min(start + RESTING);

        self.peripherals.read(&mut self.desk);
        let desk = &mut self.desk;
        let turn_deg = LOOK_DPS * elapsed.min(RESTING).as_secs_f64();
        let [right, up] = desk.input.look_rates(&desk.settings);
        let right = if desk.showing.start { TURNTABLE_DPS / LOOK_DPS } else { right };
        if [right, up] != [0.0; 2] {
            desk.game.camera.views.look_by(right * turn_deg, up * turn_deg);
        }
        self.fly(elapsed);
        let simulated = start.elapsed();

        let (scene, menus) = self.draw(window);
        self.last_drawn = Instant::now();
        let [whole_ms, simulation_ms, scene_ms, menus_ms] =
            [elapsed, simulated, scene, menus].map(|time| time.as_secs_f32() * 1000.0);
        if let Some(renderer) = &self.desk.game.camera.renderer {
            let time = FrameTime { whole_ms, simulation_ms, scene_ms, menus_ms };
            self.menus.statistics.add(time, renderer.statistics());
        }
        self.keeper.keep(&mut self.desk, self.placing.position);
        self.dress(window);
    }

    /// Runs the ticks that so much time is owed.
    fn fly(&mut self, elapsed: Duration) {
        let desk = &mut self.desk;
        let passed = if desk.standing_still() { Duration::ZERO } else { elapsed };
        let ticks = self.clock.ticks_for(passed);
        if desk.game.replay.is_some() {
            desk.game.play(passed.min(RESTING));
            self.menus.inspector.plots.sample(|name| desk.game.value(name));
        }
        for _ in 0..ticks {
            if desk.standing_still() || desk.game.is_over() || desk.game.replay.is_some() {
                break;
            }
            desk.act(|input, settings, game| {
                input.tick(settings, game);
                game.tick();
            });
            desk.speaker.ticked(desk.game.engine().world());
            self.menus.inspector.plots.sample(|name| desk.game.value(name));
        }
        desk.attend();
    }

    /// Gives the time spent on the scene and on the menus.
    fn draw(&mut self, window: &Arc<Window>) -> (Duration, Duration) {
        self.replace_lost_device(window);
        let (vsync, desk) = (self.max_fps().is_none(), &mut self.desk);
        let Some(screen) = &mut self.screen else { return Default::default() };
        let Some(texture) = screen.begin(window, vsync) else { return Default::default() };
        let target = texture.texture.create_view(&Default::default());
        let start = Instant::now();
        let (menus, covered_px) = screen.lay_out(window, |ui| self.menus.show(ui, desk));
        let laid_out = Instant::now();
        // Standing still shows the state itself, so that an edit or a rewind is seen in full.
        let between = if desk.standing_still() { 1.0 } else { self.clock.fraction };
        desk.game.draw(&target, between, covered_px);
        if std::mem::take(&mut desk.lose_device) {
            screen.gpu.device.destroy();
            screen.gpu.wait().ok();
        }
        let scene = laid_out.elapsed();
        screen.draw_menus(menus, &target);
        let menus = start.elapsed() - scene;
        window.pre_present_notify();
        screen.gpu.queue.present(texture);
        (scene, menus)
    }

    fn replace_lost_device(&mut self, window: &Arc<Window>) {
        if self.screen.take_if(|screen| screen.is_lost()).is_some() {
            self.desk.game.camera.renderer = None;
        }
        if self.screen.is_none() && Instant::now() >= self.next_device_try {
            self.next_device_try = Instant::now() + DEVICE_PATIENCE;
            let outcome = self.open_screen(window);
            self.desk.game.tell(Err(match outcome {
                Ok(()) => "The graphics device was lost, and has been opened again.".into(),
                Err(error) => format!("The graphics device was lost: {error:#}"),
            }));
        }
    }

    /// Keeps the window's title and mode true to the game.
    fn dress(&mut self, window: &Window) {
        let desk = &self.desk;
        let state = if desk.standing_still() { ", paused" } else { "" };
        let watching = if desk.game.replay.is_some() { "replay of " } else { "" };
        let view = desk.game.camera.views.view_name();
        let title = format!("hardpoint: {watching}{}, {view}{state}", desk.game.aircraft_id());
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        if self.full_screen != desk.settings.window.full_screen {
            self.full_screen ^= true;
            window.set_fullscreen(self.full_screen.then_some(Fullscreen::Borderless(None)));
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            self.outcome = self.open(event_loop);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone() else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.desk.quit = true,
            WindowEvent::Moved(_) => {
                self.placing.position = window.outer_position().ok().map(Into::into)
            }
            WindowEvent::RedrawRequested if !self.desk.quit => self.frame(&window),
            event => {
                let context = self.screen.as_ref().map(|screen| screen.egui.egui_ctx().clone());
                if self.router.route(&event, &window, context.as_ref(), &mut self.desk)
                    && let Some(screen) = &mut self.screen
                {
                    // Frames come at their own pace, whatever egui would like.
                    let _ = screen.egui.on_window_event(&window, &event);
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.desk.quit || self.outcome.is_err() || self.desk.game.is_over() {
            return event_loop.exit();
        }
        let (Some(window), now) = (self.window.clone(), Instant::now()) else { return };
        if now >= self.next_frame {
            self.desk.showing.minimised =
                !window.has_focus() && window.is_minimized() == Some(true);
            let is_shared = self.desk.game.session.net().is_some();
            let is_hidden = self.desk.showing.minimised || now > self.last_drawn + UNDRAWN;
            if is_shared && is_hidden {
                // The others fly on, so this aircraft must too.
                let elapsed = now - std::mem::replace(&mut self.last_frame, now);
                self.next_frame = now + UNSEEN_PERIOD;
                self.fly(elapsed);
                if !self.desk.showing.minimised {
                    window.request_redraw();
                }
            } else if self.desk.showing.minimised {
                (self.last_frame, self.next_frame) = (now, now + RESTING);
                self.desk.attend();
                self.dress(&window);
            } else {
                // Wayland holds the redraw back while the window is hidden, which pauses it too.
                window.request_redraw();
            }
        }
        let resting = if self.desk.game.session.net().is_some() { UNSEEN_PERIOD } else { RESTING };
        let wake = if self.next_frame > now { self.next_frame } else { now + resting };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }
}
