import{Ab as H,Ba as C,Gb as U,H as O,Jb as z,Pa as _,Ra as L,Tb as A,a as p,aa as T,b as u,c as f,cc as q,d as w,lb as V,mb as h,nb as j,ob as B,sb as R,tb as E,ub as g,w as k}from"./shared-18.js";var I=Symbol.for(""),M=i=>{if(i?.r===I)return i?._$litStatic$};var d=(i,...r)=>({_$litStatic$:r.reduce((a,o,s)=>a+(e=>{if(e._$litStatic$!==void 0)return e._$litStatic$;throw Error(`Value passed to 'literal' function must be a 'literal' result: ${e}. Use 'unsafeStatic' to pass non-literal values, but
            take care to ensure page security.`)})(o)+i[s+1],i[0]),r:I}),F=new Map,x=i=>(r,...a)=>{let o=a.length,s,e,t=[],$=[],b,n=0,y=!1;for(;n<o;){for(b=r[n];n<o&&(e=a[n],(s=M(e))!==void 0);)b+=s+r[++n],y=!0;n!==o&&$.push(e),t.push(b),n++}if(n===o&&t.push(r[o]),y){let S=t.join("$$lit$$");(r=F.get(S))===void 0&&(t.raw=t,F.set(S,r=t)),a=$}return i(r,...a)},J=x(h),K=x(j),N=x(B);var D=[{path:"automations",title:"Automations",icon:_,tag:d`wcdcos-automations`,load:()=>import("./automations.js")},{path:"jobs",title:"Jobs",icon:T,tag:d`wcdcos-jobs`,load:()=>import("./jobs.js")},{path:"chat",title:"Chat",icon:k,tag:d`wcdcos-chat`,load:()=>import("./chat.js")},{path:"builder",title:"Builder",icon:L,tag:d`wcdcos-builder`,load:()=>import("./builder.js")},{path:"ledger",title:"Ledger",icon:C,tag:d`wcdcos-ledger`,load:()=>import("./ledger.js")},{path:"system",title:"System",icon:O,tag:d`wcdcos-system`,load:()=>import("./system.js")}],m,c,v,l=class extends R{constructor(){super(...arguments);this.narrow=!1;this.route={path:""};f(this,m,[]);f(this,c,"");f(this,v,new z(this,[],()=>H(this.hass,"documents.read","app:accounting")))}willUpdate(a){a.has("route")&&a.get("route")?.path!==this.route.path&&w(this,m,this.route.path.split("/").slice(2).filter(Boolean).map(decodeURIComponent))}updated(){let a=this.narrow?this.route.path:this.route.path.split("/",3).join();a!==u(this,c)&&this.renderRoot.querySelector("main")?.scrollTo(0,0),w(this,c,a)}render(){let o=this.hass.user.is_admin?[]:["automations","builder",!u(this,v).value&&"ledger"],s=D.filter(({path:t})=>!o.includes(t)),e=s.find(t=>t.path===this.route.path.split("/")[1])??s[0];return this.hass.connected&&e.load(),h`
      <header class="row">
        <ha-menu-button .hass=${this.hass} .narrow=${this.narrow}></ha-menu-button>
        <h1>wcdcOS</h1>
      </header>
      <nav aria-label="wcdcOS">
        ${s.map(t=>h`<a href=${U(t.path)} aria-current=${t===e?"page":"false"}>
            ${A(t.icon)}${t.title}
          </a>`)}
      </nav>
      <main>
        ${J`<${e.tag} .hass=${this.hass} .path=${u(this,m)}></${e.tag}>`}
      </main>
    `}};m=new WeakMap,c=new WeakMap,v=new WeakMap,l.styles=[q,V`
      :host {
        display: grid; height: 100dvh; background: var(--primary-background-color);
        grid-template: "header nav ." var(--header-height, 56px) "main main main" minmax(0, 1fr) / 1fr minmax(0, max-content) 1fr;
      }
      header, nav {
        color: var(--app-header-text-color); background: var(--app-header-background-color);
      }
      header { grid-area: 1 / 1 / 2 / 4; padding: 0 12px; border-bottom: var(--line); }
      h1 { margin: 0 8px; font-size: 20px; font-weight: 400; }
      @media (max-width: 1300px) {
        /* The tabs would cover a part of it. */
        :host(:not([narrow])) h1 { opacity: 0; }
      }
      nav { grid-area: nav; display: flex; overflow-x: auto; border-bottom: var(--line); }
      nav a {
        display: flex; align-items: center; gap: 8px; color: inherit;
        padding: 0 clamp(8px, 4vw - 26px, 24px);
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
        flex: 1 1 auto; flex-direction: column; gap: 2px; padding: 8px 0; border: 0; font-size: 12px;
      }
    `],p([g({attribute:!1})],l.prototype,"hass",2),p([g({type:Boolean,reflect:!0})],l.prototype,"narrow",2),p([g({attribute:!1})],l.prototype,"route",2),l=p([E("wcdcos-panel")],l);export{l as Panel};
/*! Bundled license information:

lit-html/static.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
