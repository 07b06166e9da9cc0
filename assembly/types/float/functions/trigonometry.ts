export function sine(x: f64): f64 {
  return Math.sin(x);
}
export function cosine(x: f64): f64 {
  return Math.cos(x);
}
export function arcTangent2(y: f64, x: f64): f64 {
  return Math.atan2(y, x);
}
export function hypotenuse(x: f64, y: f64): f64 {
  return Math.hypot(x, y);
}
