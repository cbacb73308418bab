import{Z as u,_ as d,ba as h,fa as i,i as a,j as c}from"./shared-11.js";import{g as l,k as o}from"./shared-12.js";var b=u(class extends d{constructor(){super(...arguments),this.key=o}render(e,t){return this.key=e,t}update(e,[t,s]){return t!==this.key&&(h(e),this.key=t),s}});var p=class{constructor(t){this.host=t}#t=[];#r="";at(t){return JSON.stringify(t)!==this.#r&&([this.#r,this.#t]=[JSON.stringify(t),[]]),{...t,cursor:this.#t.at(-1)}}render(t,s=""){let n=m=>{this.#t=m,this.host.requestUpdate()},r=this.#t;return!t&&!r.length&&!s?o:l`<footer class="row">
      <span class="grow muted">${s}</span>
      <button class="round" aria-label="Previous page" ?disabled=${!r.length}
        @click=${()=>n(r.slice(0,-1))}>${i(a)}</button>
      <span class="muted">Page ${r.length+1}</span>
      <button class="round" aria-label="Next page" ?disabled=${!t||t===r.at(-1)}
        @click=${()=>t&&n([...r,t])}>${i(c)}</button>
    </footer>`}};export{p as a,b};
/*! Bundled license information:

lit-html/directives/keyed.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
