import{$ as _,Aa as B,Ba as C,Ca as c,Ha as j,L as k,Na as E,Qa as H,_a as U,a as d,b as g,c as v,d as y,ia as L,jb as z,ta as O,ua as p,va as T,w as S,wa as V}from"./shared-15.js";var A=Symbol.for(""),J=i=>{if(i?.r===A)return i?._$litStatic$};var m=(i,...e)=>({_$litStatic$:e.reduce((a,o,l)=>a+(r=>{if(r._$litStatic$!==void 0)return r._$litStatic$;throw Error(`Value passed to 'literal' function must be a 'literal' result: ${r}. Use 'unsafeStatic' to pass non-literal values, but
            take care to ensure page security.`)})(o)+i[l+1],i[0]),r:A}),R=new Map,b=i=>(e,...a)=>{let o=a.length,l,r,t=[],$=[],f,s=0,w=!1;for(;s<o;){for(f=e[s];s<o&&(r=a[s],(l=J(r))!==void 0);)f+=l+e[++s],w=!0;s!==o&&$.push(r),t.push(f),s++}if(s===o&&t.push(e[o]),w){let x=t.join("$$lit$$");(e=R.get(x))===void 0&&(t.raw=t,R.set(x,e=t)),a=$}return i(e,...a)},F=b(p),q=b(T),D=b(V);var I=[{path:"jobs",title:"Jobs",icon:k,tag:m`wcdcos-jobs`,load:()=>import("./jobs.js")},{path:"builder",title:"Builder",icon:L,tag:m`wcdcos-builder`,load:()=>import("./builder.js")},{path:"ledger",title:"Ledger",icon:_,tag:m`wcdcos-ledger`,load:()=>import("./ledger.js")},{path:"system",title:"System",icon:S,tag:m`wcdcos-system`,load:()=>import("./system.js")}],h,u,n=class extends B{constructor(){super(...arguments);this.narrow=!1;this.route={path:""};v(this,h,[]);v(this,u,new H(this,[],()=>j(this.hass,"documents.read","app:accounting")))}willUpdate(a){a.has("route")&&a.get("route")?.path!==this.route.path&&y(this,h,this.route.path.split("/").slice(2).filter(Boolean).map(decodeURIComponent))}render(){let a=this.hass.user.is_admin,o=[!a&&"builder",!a&&!g(this,u).value&&"ledger"],l=I.filter(({path:t})=>!o.includes(t)),r=l.find(t=>t.path===this.route.path.split("/")[1])??I[0];return r.load(),p`
      <header class="row">
        <ha-menu-button .hass=${this.hass} .narrow=${this.narrow}></ha-menu-button>
        <h1>wcdcOS</h1>
      </header>
      <nav aria-label="wcdcOS">
        ${l.map(t=>p`<a href=${E(t.path)} aria-current=${t===r?"page":"false"}>
            ${U(t.icon)}${t.title}
          </a>`)}
      </nav>
      <main>
        ${F`<${r.tag} .hass=${this.hass} .narrow=${this.narrow} .path=${g(this,h)}></${r.tag}>`}
      </main>
    `}};h=new WeakMap,u=new WeakMap,n.styles=[z,O`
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
    `],d([c({attribute:!1})],n.prototype,"hass",2),d([c({type:Boolean,reflect:!0})],n.prototype,"narrow",2),d([c({attribute:!1})],n.prototype,"route",2),n=d([C("wcdcos-panel")],n);export{n as Panel};
/*! Bundled license information:

lit-html/static.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
