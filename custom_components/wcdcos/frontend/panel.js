import{$ as _,Aa as B,Ba as C,Ca as g,Ha as E,L as T,Na as H,Qa as R,_a as U,a as d,b as u,c as f,d as $,ia as L,jb as z,ta as O,ua as p,va as V,w as k,wa as j}from"./shared-15.js";var A=Symbol.for(""),J=i=>{if(i?.r===A)return i?._$litStatic$};var h=(i,...r)=>({_$litStatic$:r.reduce((t,o,l)=>t+(e=>{if(e._$litStatic$!==void 0)return e._$litStatic$;throw Error(`Value passed to 'literal' function must be a 'literal' result: ${e}. Use 'unsafeStatic' to pass non-literal values, but
            take care to ensure page security.`)})(o)+i[l+1],i[0]),r:A}),q=new Map,w=i=>(r,...t)=>{let o=t.length,l,e,a=[],x=[],b,s=0,y=!1;for(;s<o;){for(b=r[s];s<o&&(e=t[s],(l=J(e))!==void 0);)b+=l+r[++s],y=!0;s!==o&&x.push(e),a.push(b),s++}if(s===o&&a.push(r[o]),y){let S=a.join("$$lit$$");(r=q.get(S))===void 0&&(a.raw=a,q.set(S,r=a)),t=x}return i(r,...t)},F=w(p),D=w(V),G=w(j);var I=[{path:"jobs",title:"Jobs",icon:T,tag:h`wcdcos-jobs`,load:()=>import("./jobs.js")},{path:"builder",title:"Builder",icon:L,tag:h`wcdcos-builder`,load:()=>import("./builder.js")},{path:"ledger",title:"Ledger",icon:_,tag:h`wcdcos-ledger`,load:()=>import("./ledger.js")},{path:"system",title:"System",icon:k,tag:h`wcdcos-system`,load:()=>import("./system.js")}],m,c,v,n=class extends B{constructor(){super(...arguments);this.narrow=!1;this.route={path:""};f(this,m,[]);f(this,c,"");f(this,v,new R(this,[],()=>E(this.hass,"documents.read","app:accounting")))}willUpdate(t){t.has("route")&&t.get("route")?.path!==this.route.path&&$(this,m,this.route.path.split("/").slice(2).filter(Boolean).map(decodeURIComponent))}updated(){let t=this.narrow?this.route.path:this.route.path.split("/",3).join();t!==u(this,c)&&this.renderRoot.querySelector("main")?.scrollTo(0,0),$(this,c,t)}render(){let t=this.hass.user.is_admin,o=[!t&&"builder",!t&&!u(this,v).value&&"ledger"],l=I.filter(({path:a})=>!o.includes(a)),e=l.find(a=>a.path===this.route.path.split("/")[1])??I[0];return this.hass.connected&&e.load(),p`
      <header class="row">
        <ha-menu-button .hass=${this.hass} .narrow=${this.narrow}></ha-menu-button>
        <h1>wcdcOS</h1>
      </header>
      <nav aria-label="wcdcOS">
        ${l.map(a=>p`<a href=${H(a.path)} aria-current=${a===e?"page":"false"}>
            ${U(a.icon)}${a.title}
          </a>`)}
      </nav>
      <main>
        ${F`<${e.tag} .hass=${this.hass} .path=${u(this,m)}></${e.tag}>`}
      </main>
    `}};m=new WeakMap,c=new WeakMap,v=new WeakMap,n.styles=[z,O`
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
    `],d([g({attribute:!1})],n.prototype,"hass",2),d([g({type:Boolean,reflect:!0})],n.prototype,"narrow",2),d([g({attribute:!1})],n.prototype,"route",2),n=d([C("wcdcos-panel")],n);export{n as Panel};
/*! Bundled license information:

lit-html/static.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
