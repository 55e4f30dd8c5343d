//! One viewport's lists, gathered for a driver.

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4, Vec3, vec2};
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::graphics::{
    self as abi, Instance, Line, Outlook, Placement, Sprite,
};
use hardpoint_plugin_api::sdk::display::{Align, Canvas};

use super::camera::Camera;
use super::mesh::{Indices, Mesh};
use super::service::Shared;

/// Its instances point into meshes, which must be kept until the driver has drawn.
pub struct Scene {
    pub outdoors: bool,
    pub outlook: Outlook,
    pub eye_ecef_m: DVec3,
    pub local: Local,
    pub instances: Vec<Instance>,
    pub lamps: Vec<Sprite>,
    pub puffs: Vec<Sprite>,
    lines: Vec<Line>,
    pub canvas: Canvas,
    pub shadows: bool,
    pub smoke: bool,
    /// The inward normals of the view's four sides.
    sides_ecef: [DVec3; 4],
}

impl Scene {
    pub fn new(camera: &Camera, size_px: DVec2) -> Self {
        let (local, [width_px, height_px]) = (Local::at(camera.eye_ecef_m), size_px.into());
        let DMat3 { x_axis: forward, y_axis: right, z_axis: down } =
            DMat3::from_quat(camera.attitude);
        let side = |way: DVec3, across_px: f64| {
            (forward * across_px / 2.0 + way * camera.focal_px).normalize()
        };
        let seen = |way| local.to_ned(way).as_vec3().into();
        Scene {
            outdoors: true,
            outlook: Outlook {
                right: seen(right),
                down: seen(down),
                forward: seen(forward),
                width_px: width_px as f32,
                height_px: height_px as f32,
                focal_px: camera.focal_px as f32,
                altitude_m: local.altitude_m as f32,
                ..Outlook::default()
            },
            eye_ecef_m: camera.eye_ecef_m,
            local,
            instances: Vec::new(),
            lamps: Vec::new(),
            puffs: Vec::new(),
            lines: Vec::new(),
            canvas: Canvas::default(),
            shadows: true,
            smoke: true,
            sides_ecef: [
                side(right, width_px),
                side(-right, width_px),
                side(down, height_px),
                side(-down, height_px),
            ],
        }
    }

    /// Whether any of a ball may be in the picture.
    pub fn sees(&self, centre_ecef_m: DVec3, radius_m: f64) -> bool {
        self.sides_ecef.iter().all(|side| side.dot(centre_ecef_m - self.eye_ecef_m) > -radius_m)
    }

    pub fn is_detailed(&self) -> bool {
        self.outlook.detail > 0.0
    }

    /// From 0 by day to 1 once the sun is well down.
    pub fn darkness(&self) -> f32 {
        ((self.outlook.sun[2] + 0.08) / 0.14).clamp(0.0, 1.0)
    }

    /// How many pixels a metre covers at that distance.
    pub fn px_per_m(&self, distance_m: f64) -> f64 {
        f64::from(self.outlook.focal_px) / distance_m.max(1e-3)
    }

    /// Of a ball, in the picture.
    pub fn radius_px(&self, centre_ecef_m: DVec3, radius_m: f64) -> f64 {
        radius_m * self.px_per_m(centre_ecef_m.distance(self.eye_ecef_m))
    }

    /// As a driver is given it.
    pub fn place_m(&self, point_ecef_m: DVec3) -> [f32; 3] {
        self.local.to_ned(point_ecef_m - self.eye_ecef_m).as_vec3().into()
    }

    /// The ground's plane, for [`Placement::ground`].
    pub fn plane(&self, point_ecef_m: DVec3, normal_ecef: DVec3) -> [f32; 4] {
        let height_m = normal_ecef.dot(self.eye_ecef_m - point_ecef_m);
        DVec4::from((self.local.to_ned(normal_ecef), height_m)).as_vec4().into()
    }

    pub fn add(&mut self, layer: u32, mesh: &Mesh, to_ecef: DAffine3) -> &mut Instance {
        let instance = self.add_buffers(layer, &mesh.vertices, &mesh.indices, to_ecef);
        (instance.edges, instance.edge_count) = (mesh.edges.as_ptr(), mesh.edges.len());
        instance
    }

    pub fn add_buffers(
        &mut self,
        layer: u32,
        vertices: &Shared,
        indices: &Indices,
        to_ecef: DAffine3,
    ) -> &mut Instance {
        let row = |axis: DVec3| {
            let offset_m = axis.dot(to_ecef.translation - self.eye_ecef_m);
            to_ecef.matrix3.transpose_mul_vec3(axis).extend(offset_m).as_vec4().into()
        };
        let rows = [self.local.north_ecef, self.local.east_ecef, self.local.down_ecef].map(row);
        self.instances.push_mut(Instance {
            vertices: vertices.0,
            indices: indices.buffer.0,
            index_count: indices.count,
            layer,
            edges: std::ptr::null(),
            edge_count: 0,
            placement: Placement { rows, ground: [0.0; 4], tint: [255; 4] },
            shadow: 0,
        })
    }

    pub fn lamp(
        &mut self,
        at_ecef_m: DVec3,
        radius_m: f32,
        [red, green, blue]: [u8; 3],
        glow: f32,
    ) {
        if self.sees(at_ecef_m, radius_m.into()) {
            let colour = [red, green, blue, (255.0 * glow) as u8];
            self.lamps.push(Sprite { at_m: self.place_m(at_ecef_m), radius_m, colour });
        }
    }

    /// Its width is in pixels of a picture 720 high.
    pub fn line(&mut self, ends_ecef_m: [DVec3; 2], width: f64, colour: [u8; 4]) {
        let [from_m, to_m] = ends_ecef_m.map(|end_m| self.place_m(end_m));
        let width_px = width as f32 * (self.outlook.height_px / 720.0).max(1.0);
        self.lines.push(Line { from_m, to_m, width_px, colour });
    }

    /// A dark dot with a glint on it, so that it shows against any sky and any ground.
    pub fn speck(&mut self, at_ecef_m: DVec3, strength: f64) {
        let distance_m = at_ecef_m.distance(self.eye_ecef_m);
        let clearness = (-2.0 * distance_m / f64::from(self.outlook.visibility_m)).exp();
        let alpha = |most: f64| (most * strength * clearness) as u8;
        self.line([at_ecef_m; 2], 3.0, [20, 24, 30, alpha(255.0)]);
        let glint_m = at_ecef_m - self.local.down_ecef / self.px_per_m(distance_m);
        self.line([glint_m; 2], 1.5, [235, 240, 245, alpha(230.0)]);
    }

    /// Where a point is in the picture, if it is there.
    pub fn pixel(&self, point_ecef_m: DVec3) -> Option<DVec2> {
        let Outlook { right, down, forward, width_px, height_px, focal_px, .. } = self.outlook;
        let [x, y, z] = [right, down, forward]
            .map(|way| Vec3::from(way).dot(self.place_m(point_ecef_m).into()));
        let at_px = vec2(width_px, height_px) / 2.0 + vec2(x, y) * focal_px / z;
        (z > 0.0 && self.sees(point_ecef_m, 0.0)).then_some(at_px.as_dvec2())
    }

    /// Words over the picture, whose height is a share of its own.
    pub fn label(&mut self, at_px: DVec2, height: f64, colour: [u8; 4], text: &str) {
        let (mut layer, text) = (self.canvas.layer(), text.to_uppercase());
        let height_px = (height * f64::from(self.outlook.height_px)).max(9.0);
        for (colour, offset_px) in [([0, 0, 0, 160], 1.0), (colour, 0.0)] {
            layer.ink(colour).text(at_px + offset_px, height_px, Align::Centre, &text);
        }
        self.canvas.place(&layer, Some);
    }

    /// Puts the lists in the order that drivers are promised, and lends them.
    pub fn lend(&mut self) -> abi::Scene {
        let distance2_m2 = |at_m: [f32; 3]| Vec3::from(at_m).length_squared().to_bits();
        self.instances.sort_by_key(|instance| {
            (instance.layer, distance2_m2(instance.placement.rows.map(|row| row[3])))
        });
        self.puffs.sort_by_key(|puff| std::cmp::Reverse(distance2_m2(puff.at_m)));
        abi::Scene {
            size: size_of::<abi::Scene>() as u32,
            outdoors: self.outdoors.into(),
            outlook: &self.outlook,
            instances: self.instances.as_ptr(),
            instance_count: self.instances.len(),
            lamps: self.lamps.as_ptr(),
            lamp_count: self.lamps.len(),
            puffs: self.puffs.as_ptr(),
            puff_count: self.puffs.len(),
            lines: self.lines.as_ptr(),
            line_count: self.lines.len(),
            fills: self.canvas.fills.as_ptr(),
            fill_count: self.canvas.fills.len(),
            strokes: self.canvas.strokes.as_ptr(),
            stroke_count: self.canvas.strokes.len(),
        }
    }
}
