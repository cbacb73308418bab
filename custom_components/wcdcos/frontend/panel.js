import{a as i,b as S,c as u,d as c,e as d,f as A,g as s,h as O,i as h,j as g,k as p}from"./shared-1.js";var f="M21 16V13C21 11.89 20.11 11 19 11H13V8H15V2H9V8H11V11H5C3.89 11 3 11.89 3 13V16H1V22H7V16H5V13H11V16H9V22H15V16H13V13H19V16H17V22H23V16H21M11 4H13V6H11V4M5 20H3V18H5V20M13 20H11V18H13V20M21 20H19V18H21V20Z";var B=Symbol.for(""),y=V=>{if(V?.r===B)return V?._$litStatic$};var P=(V,...L)=>({_$litStatic$:L.reduce((C,H,a)=>C+(e=>{if(e._$litStatic$!==void 0)return e._$litStatic$;throw Error(`Value passed to 'literal' function must be a 'literal' result: ${e}. Use 'unsafeStatic' to pass non-literal values, but
            take care to ensure page security.`)})(H)+V[a+1],V[0]),r:B}),k=new Map,x=V=>(L,...C)=>{let H=C.length,a,e,t=[],Z=[],m,M=0,l=!1;for(;M<H;){for(m=L[M];M<H&&(e=C[M],(a=y(e))!==void 0);)m+=a+L[++M],l=!0;M!==H&&Z.push(e),t.push(m),M++}if(M===H&&t.push(L[H]),l){let n=t.join("$$lit$$");(L=k.get(n))===void 0&&(t.raw=t,k.set(n,L=t)),C=Z}return V(L,...C)},w=x(A),E=x(s),W=x(O);function T(...V){return["/wcdcos",...V.map(encodeURIComponent)].join("/")}function F(V){return A`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${V}></path></svg>`}var b=d`
  :host {
    display: block;
    color: var(--primary-text-color);
    --line: 1px solid var(--divider-color);
    --radius: var(--ha-card-border-radius, 12px);
  }
  * { box-sizing: border-box; }
  :focus-visible { outline: 2px solid var(--primary-color); outline-offset: 1px; }
  a { color: var(--primary-color); text-decoration: none; }
  h2, h3 { margin: 0; overflow-wrap: anywhere; }
  h2 { font-size: 20px; font-weight: 400; }
  h3 { font-size: 16px; font-weight: 500; }
  p { margin: 0; overflow-wrap: anywhere; }
  pre, code { font: 12px/1.5 var(--ha-font-family-code, monospace); overflow-wrap: anywhere; }
  pre {
    margin: 0; padding: 8px 12px; max-height: 360px; overflow: auto; white-space: pre-wrap;
    border-radius: 8px; background: var(--primary-background-color);
  }
  .icon { width: 20px; height: 20px; flex: none; fill: currentColor; vertical-align: middle; }
  .muted { color: var(--secondary-text-color); }
  .small { font-size: 12px; }
  .grow { flex: 1; min-width: 0; }
  .clip { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .row { display: flex; align-items: center; gap: 8px; }
  .wrap { flex-wrap: wrap; }
  .stack { display: flex; flex-direction: column; gap: 12px; min-width: 0; }
  .card {
    min-width: 0; border-radius: var(--radius);
    background: var(--ha-card-background, var(--card-background-color));
    border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
    box-shadow: var(--ha-card-box-shadow, none);
  }
  .padded { padding: 16px; }

  /* The name of a job's state, as a class, sets --tone. */
  .blocked, .queued, .cancelled { --tone: var(--secondary-text-color); }
  .scheduled { --tone: var(--purple-color, #926bc7); }
  .running { --tone: var(--info-color); }
  .waiting { --tone: var(--warning-color); }
  .succeeded { --tone: var(--success-color); }
  .failed { --tone: var(--error-color); }
  .badge, .alert {
    background: color-mix(in srgb, var(--tone, var(--secondary-text-color)) 14%, transparent);
  }
  .badge {
    display: inline-flex; align-items: center; gap: 4px; padding: 2px 10px; border-radius: 12px;
    font-size: 12px; font-weight: 500; white-space: nowrap;
    color: color-mix(in srgb, var(--tone, currentColor) 65%, var(--primary-text-color));
  }
  .badge .icon { width: 14px; height: 14px; }
  .alert { padding: 10px 14px; border-radius: 8px; overflow-wrap: anywhere; }

  button, .button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px; flex: none;
    min-height: 36px; padding: 0 16px; border: 0; border-radius: 18px; cursor: pointer;
    font: inherit; font-weight: 500; color: var(--primary-color);
    background: color-mix(in srgb, currentColor 12%, transparent);
  }
  button:hover, .button:hover { background: color-mix(in srgb, currentColor 20%, transparent); }
  button:disabled { opacity: 0.45; cursor: default; }
  button.primary, .button.primary { background: var(--primary-color); color: var(--text-primary-color); }
  button.danger { color: var(--error-color); }
  .round { width: 36px; padding: 0; color: var(--secondary-text-color); }
  .round:not(:hover) { background: none; }
  input, select, textarea {
    min-width: 0; min-height: 36px; padding: 6px 12px; border-radius: 8px; font: inherit;
    color: var(--primary-text-color); background: var(--card-background-color);
    border: 1px solid var(--outline-color, var(--divider-color));
  }
  input[type="checkbox"] {
    width: 18px; height: 18px; min-height: 0; margin: 0; flex: none; accent-color: var(--primary-color);
  }
  dialog {
    width: min(560px, 100vw - 32px); padding: 24px; border: 0; border-radius: 24px;
    color: inherit; background: var(--card-background-color);
  }
  dialog::backdrop { background: rgb(0 0 0 / 0.5); }
  .empty {
    display: grid; justify-items: center; gap: 8px; max-width: 480px; margin: auto;
    padding: 48px 16px; text-align: center;
  }
  .empty > .icon { width: 48px; height: 48px; color: var(--disabled-text-color); }
  .empty p { color: var(--secondary-text-color); }
`;var v=[{path:"builder",title:"Builder",icon:f,tag:P`wcdcos-builder`,load:()=>import("./builder.js")}],o,r=class extends h{constructor(){super(...arguments);this.narrow=!1;this.route={path:""};u(this,o,[])}willUpdate(C){C.has("route")&&c(this,o,this.route.path.split("/").slice(2).map(decodeURIComponent))}render(){let C=v.find(H=>H.path===this.route.path.split("/")[1])??v[0];if(C)return C.load(),A`
      <header class="row">
        <ha-menu-button .hass=${this.hass} .narrow=${this.narrow}></ha-menu-button>
        <h1>wcdcOS</h1>
      </header>
      <nav aria-label="wcdcOS">
        ${v.map(H=>A`<a href=${T(H.path)} aria-current=${H===C?"page":"false"}>
            ${F(H.icon)}${H.title}
          </a>`)}
      </nav>
      <main>
        ${w`<${C.tag} .hass=${this.hass} .narrow=${this.narrow} .path=${S(this,o)}></${C.tag}>`}
      </main>
    `}};o=new WeakMap,r.styles=[b,d`
      :host {
        display: grid; height: 100dvh; background: var(--primary-background-color);
        grid-template: "header nav ." var(--header-height, 56px) "main main main" minmax(0, 1fr) / 1fr auto 1fr;
      }
      header, nav {
        color: var(--app-header-text-color); background: var(--app-header-background-color);
      }
      header { grid-area: 1 / 1 / 2 / 4; padding: 0 12px; border-bottom: var(--line); }
      h1 { margin: 0 8px; font-size: 20px; font-weight: 400; }
      nav { grid-area: nav; display: flex; border-bottom: var(--line); }
      nav a {
        display: flex; align-items: center; gap: 8px; padding: 0 24px; color: inherit;
        border-bottom: 2px solid transparent; outline-offset: -2px;
      }
      nav a[aria-current="page"] { color: var(--primary-color); border-color: currentColor; }
      main { grid-area: main; overflow: auto; }
      :host([narrow]) {
        grid-template: "header" var(--header-height, 56px) "main" minmax(0, 1fr) "nav" auto / minmax(0, 1fr);
      }
      :host([narrow]) header { grid-area: header; }
      :host([narrow]) nav {
        border: 0; border-top: var(--line); padding-bottom: var(--safe-area-inset-bottom, 0);
      }
      :host([narrow]) nav a {
        flex: 1; flex-direction: column; gap: 2px; padding: 8px 0; border: 0; font-size: 12px;
      }
    `],i([p({attribute:!1})],r.prototype,"hass",2),i([p({type:Boolean,reflect:!0})],r.prototype,"narrow",2),i([p({attribute:!1})],r.prototype,"route",2),r=i([g("wcdcos-panel")],r);export{r as Panel};
/*! Bundled license information:

lit-html/static.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
