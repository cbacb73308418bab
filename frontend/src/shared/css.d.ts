/** A library's style sheet arrives as text, for `unsafeCSS`. */
declare module "*.css" {
  const text: string;
  export default text;
}
