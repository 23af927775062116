// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK: func.func @ops({{.*}}) {
func.func @ops(%i: i32, %f: f32, %v: vector<2xi1>) {
  // CHECK: arith.addi %{{.*}}, %{{.*}} : i32
  arith.addi %i, %i : i32
  // CHECK: arith.subi %{{.*}}, %{{.*}} : i32
  arith.subi %i, %i : i32
  // CHECK: arith.muli %{{.*}}, %{{.*}} : i32
  arith.muli %i, %i : i32
  // CHECK: arith.divsi %{{.*}}, %{{.*}} : i32
  arith.divsi %i, %i : i32
  // CHECK: arith.divui %{{.*}}, %{{.*}} : i32
  arith.divui %i, %i : i32
  // CHECK: arith.ceildivsi %{{.*}}, %{{.*}} : i32
  arith.ceildivsi %i, %i : i32
  // CHECK: arith.ceildivui %{{.*}}, %{{.*}} : i32
  arith.ceildivui %i, %i : i32
  // CHECK: arith.floordivsi %{{.*}}, %{{.*}} : i32
  arith.floordivsi %i, %i : i32
  // CHECK: arith.remsi %{{.*}}, %{{.*}} : i32
  arith.remsi %i, %i : i32
  // CHECK: arith.remui %{{.*}}, %{{.*}} : i32
  arith.remui %i, %i : i32
  // CHECK: arith.andi %{{.*}}, %{{.*}} : i32
  arith.andi %i, %i : i32
  // CHECK: arith.ori %{{.*}}, %{{.*}} : i32
  arith.ori %i, %i : i32
  // CHECK: arith.xori %{{.*}}, %{{.*}} : i32
  arith.xori %i, %i : i32
  // CHECK: arith.shli %{{.*}}, %{{.*}} : i32
  arith.shli %i, %i : i32
  // CHECK: arith.shrsi %{{.*}}, %{{.*}} : i32
  arith.shrsi %i, %i : i32
  // CHECK: arith.shrui %{{.*}}, %{{.*}} : i32
  arith.shrui %i, %i : i32
  // CHECK: arith.maxsi %{{.*}}, %{{.*}} : i32
  arith.maxsi %i, %i : i32
  // CHECK: arith.maxui %{{.*}}, %{{.*}} : i32
  arith.maxui %i, %i : i32
  // CHECK: arith.minsi %{{.*}}, %{{.*}} : i32
  arith.minsi %i, %i : i32
  // CHECK: arith.minui %{{.*}}, %{{.*}} : i32
  arith.minui %i, %i : i32
  // CHECK: arith.addf %{{.*}}, %{{.*}} : f32
  arith.addf %f, %f : f32
  // CHECK: arith.subf %{{.*}}, %{{.*}} : f32
  arith.subf %f, %f : f32
  // CHECK: arith.mulf %{{.*}}, %{{.*}} : f32
  arith.mulf %f, %f : f32
  // CHECK: arith.divf %{{.*}}, %{{.*}} : f32
  arith.divf %f, %f : f32
  // CHECK: arith.remf %{{.*}}, %{{.*}} : f32
  arith.remf %f, %f : f32
  // CHECK: arith.maximumf %{{.*}}, %{{.*}} : f32
  arith.maximumf %f, %f : f32
  // CHECK: arith.minimumf %{{.*}}, %{{.*}} : f32
  arith.minimumf %f, %f : f32
  // CHECK: arith.maxnumf %{{.*}}, %{{.*}} : f32
  arith.maxnumf %f, %f : f32
  // CHECK: arith.minnumf %{{.*}}, %{{.*}} : f32
  arith.minnumf %f, %f : f32
  // CHECK: arith.addi %{{.*}}, %{{.*}} overflow<nsw, nuw> : i32
  arith.addi %i, %i overflow<nsw, nuw> : i32
  // CHECK: arith.divsi %{{.*}}, %{{.*}} exact : i32
  arith.divsi %i, %i exact : i32
  // CHECK: arith.negf %{{.*}} fastmath<nnan,ninf> : f32
  arith.negf %f fastmath<nnan,ninf> : f32
  // CHECK: arith.mulf %{{.*}}, %{{.*}} fastmath<fast> {note} : f32
  arith.mulf %f, %f fastmath<fast> {note} : f32
  // CHECK: arith.addui_extended %{{.*}}, %{{.*}} : i32, i1
  arith.addui_extended %i, %i : i32, i1
  // CHECK: arith.mulsi_extended %{{.*}}, %{{.*}} : i32
  arith.mulsi_extended %i, %i : i32
  // CHECK: arith.mului_extended %{{.*}}, %{{.*}} : i32
  arith.mului_extended %i, %i : i32
  // CHECK: arith.cmpi ult, %{{.*}}, %{{.*}} : vector<2xi1>
  arith.cmpi ult, %v, %v : vector<2xi1>
  // CHECK: arith.cmpf une, %{{.*}}, %{{.*}} : f32
  arith.cmpf une, %f, %f : f32
  // CHECK: arith.select %{{.*}}, %{{.*}}, %{{.*}} : vector<2xi1>, vector<2xi1>
  arith.select %v, %v, %v : vector<2xi1>, vector<2xi1>
  // CHECK: arith.constant dense<[1, 2]> : vector<2xi8>
  arith.constant dense<[1, 2]> : vector<2xi8>
  // CHECK: arith.extsi %{{.*}} : i32 to i64
  arith.extsi %i : i32 to i64
  // CHECK: arith.extui %{{.*}} : i32 to i64
  arith.extui %i : i32 to i64
  // CHECK: arith.trunci %{{.*}} overflow<nuw> : i32 to i8
  arith.trunci %i overflow<nuw> : i32 to i8
  // CHECK: arith.index_cast %{{.*}} : i32 to index
  arith.index_cast %i : i32 to index
  // CHECK: arith.index_castui %{{.*}} : i32 to index
  arith.index_castui %i : i32 to index
  // CHECK: arith.bitcast %{{.*}} : i32 to f32
  arith.bitcast %i : i32 to f32
  // CHECK: arith.extf %{{.*}} : f32 to f64
  arith.extf %f : f32 to f64
  // CHECK: arith.truncf %{{.*}} upward : f32 to f16
  arith.truncf %f upward : f32 to f16
  // CHECK: arith.scaling_extf %{{.*}}, %{{.*}} : f32, f32 to f64
  arith.scaling_extf %f, %f : f32, f32 to f64
  // CHECK: arith.scaling_truncf %{{.*}}, %{{.*}} toward_zero : f32, f32 to f4E2M1FN
  arith.scaling_truncf %f, %f toward_zero : f32, f32 to f4E2M1FN
  // CHECK: arith.sitofp %{{.*}} : i32 to f32
  arith.sitofp %i : i32 to f32
  // CHECK: arith.uitofp %{{.*}} : i32 to f32
  arith.uitofp %i : i32 to f32
  // CHECK: arith.fptosi %{{.*}} : f32 to i32
  arith.fptosi %f : f32 to i32
  // CHECK: arith.fptoui %{{.*}} : f32 to i32
  arith.fptoui %f : f32 to i32
  // CHECK: ub.poison : i32
  ub.poison : i32
  // CHECK: return
  return
}
