//! One viewport's lists, gathered for a driver.

use glam::{DAffine3, DMat3, DVec3, DVec4};
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::graphics::{self as abi, Instance, Outlook, Placement, Sprite};
use hardpoint_plugin_api::sdk::display::Canvas;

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
    pub canvas: Canvas,
    pub shadows: bool,
    /// The inward normals of the view's four sides.
    sides_ecef: [DVec3; 4],
}

impl Scene {
    pub fn new(camera: &Camera, [width_px, height_px]: [f64; 2]) -> Self {
        let local = Local::at(camera.eye_ecef_m);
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
            canvas: Canvas::default(),
            shadows: true,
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

    /// Puts the lists in the order that drivers are promised, and lends them.
    pub fn lend(&mut self) -> abi::Scene {
        let distance2_m2 = |at_m: [f32; 3]| glam::Vec3::from(at_m).length_squared().to_bits();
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
            lines: std::ptr::null(),
            line_count: 0,
            fills: self.canvas.fills.as_ptr(),
            fill_count: self.canvas.fills.len(),
            strokes: self.canvas.strokes.as_ptr(),
            stroke_count: self.canvas.strokes.len(),
        }
    }
}
