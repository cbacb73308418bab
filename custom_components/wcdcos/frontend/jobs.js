import{a as xt,b as kt}from"./shared-1.js";import{a as yt}from"./shared-2.js";import{a as St,b as _t}from"./shared-4.js";import{a as se,c as wt,d as vt,e as $t}from"./shared-5.js";import{a as rt,b as ot}from"./shared-6.js";import{a as pt,c as ht}from"./shared-7.js";import{a as je,b as at,c as nt,d as ct,e as lt,f as Ae,g as dt}from"./shared-8.js";import{a as mt}from"./shared-9.js";import{a as ut,b as Ce,c as ft,f as _,g as ge,h as we,i as gt,j as Oe}from"./shared-11.js";import{a as bt}from"./shared-12.js";import{a as fe}from"./shared-13.js";import{a as U}from"./shared-14.js";import{a as A,b as q,e as te,h as S,i as x,j as k}from"./shared-17.js";import{$b as st,B as Ve,Eb as me,Fb as Je,Gb as $,Hb as V,Jb as P,K as We,Sb as et,Tb as B,Ua as Ye,Ub as _e,Vb as z,Wb as ee,Xb as W,Yb as ue,Zb as tt,a as u,ac as it,b as p,bc as O,c as f,d as T,e as m,g as Le,k as De,ka as Ue,l as ze,lb as j,mb as o,nb as Ze,qb as h,r as Ge,tb as b,ua as qe,ub as v,vb as D,wa as Ke,xa as Qe,y as He,yb as Se,za as Xe,zb as C}from"./shared-18.js";async function ve(n,c){let[e,t]=[void 0,0];do e=await C(n.hass,"jobs.bulk",{action:"dismiss",...c,...e?.next}),t+=e.changed;while(e.next);let s=`Dismissed ${q(n.hass,t,"job")}.`;Je(n,t?s:e.reason??"Nothing to dismiss.")}var $e={runs:{title:"Runs"},all:{title:"All jobs"},pending:{title:"Pending",states:ft},running:{title:"Running",states:["running"]},failed:{title:"Failed",states:["failed"]},cancelled:{title:"Cancelled",states:["cancelled"]},succeeded:{title:"Succeeded",states:["succeeded"]},dismissed:{title:"Replaced or dismissed"}},jt={runs:"Jobs that no other job started",dismissed:"Jobs that a newer one replaced, and failures that were dismissed"},ie,re,g,ye,Ee,Ne,At,Ct,Ot,Et,Nt,Pe,I=class extends k{constructor(){super(...arguments);f(this,g);this.show="runs";this.search="";this.chosen=new Map;f(this,ie,new mt(this));f(this,re,new P(this,["jobs"],()=>C(this.hass,"jobs.browse",p(this,g,Ee)),()=>p(this,g,Ee)))}willUpdate(e){(e.has("show")||e.has("search"))&&(this.chosen=new Map)}render(){let e=p(this,re).value,t=e?.counts??{},s=i=>i==="dismissed"?e?.put_away??0:_(t,$e[i]?.states),r=Object.entries($e).filter(([i])=>i===this.show||i!=="runs"&&s(i)||!this.within&&i!=="dismissed");return o`<div class="stack">
      <div class="row wrap">
        ${r.map(([i,{title:a}])=>st(o`${a} <span class="muted">${i==="runs"?"":A(this.hass,s(i))}</span>`,i===this.show,()=>m(this,g,Ne).call(this,i)))}
        ${tt("Search jobs and devices",i=>m(this,g,At).call(this,i))}
      </div>
      ${O(p(this,re).error)}
      ${e&&o`<div class="card list">
          ${e.jobs.length?m(this,g,Ot).call(this,e.jobs,t):m(this,g,Ct).call(this,t)}
          ${U(e.jobs,i=>i.job_id,i=>yt(this,i,m(this,g,Pe).call(this,`Select ${i.job_id}`,[i])))}
          ${p(this,ie).render(e.cursor)}
        </div>`}
    </div>`}};ie=new WeakMap,re=new WeakMap,g=new WeakSet,ye=function(){return{...this.within,states:$e[this.show]?.states,search:this.search}},Ee=function(){return p(this,ie).at({...p(this,g,ye),roots:this.show==="runs",put_away:this.show==="dismissed",limit:this.within?10:50})},Ne=function(e){this.show=e,me(this,"show",e)},At=function(e){this.search=e,e&&this.show==="runs"&&m(this,g,Ne).call(this,"all")},Ct=function(e){if(this.search||_(e))return z(Ue,"No such jobs","Try another filter or other words.");let t=this.hass.user.is_admin?o`The runs of <a href=${$("automations")}>durable automations</a> show here, and those of the pipelines that you draw in the <a href=${$("builder")}>builder</a>.`:o`The jobs that you start show here. See what you can run under <a href=${$("system","apps")}>Apps</a>.`;return z(Qe,"No jobs yet",t)},Ot=function(e,t){let s=e.some(a=>a.may_change);for(let a of e)this.chosen.has(a.job_id)&&this.chosen.set(a.job_id,a.state);let r=$e[this.show]?.states??Ce,i=jt[this.show]??q(this.hass,_(t,r),"job");return o`<header class="row wrap" style="min-height: 53px; gap: 12px">
      ${m(this,g,Pe).call(this,"Select all on this page",e)}
      <span class="grow muted">${this.chosen.size?`${this.chosen.size} selected`:i}</span>
      ${s&&!this.within&&this.show!=="dismissed"?m(this,g,Nt).call(this,t):h}
      ${s?["retry","cancel"].map(a=>m(this,g,Et).call(this,a,t,r)):h}
    </header>`},Et=function(e,t,s){let{title:r,states:i}=se[e],a=[...this.chosen].filter(([,w])=>i.includes(w)).map(([w])=>w),l=i.filter(w=>s.includes(w)&&(w!=="cancelled"||s!==Ce)),[d,y]=this.chosen.size?[a.length,{job_ids:a}]:[this.show in jt?0:_(t,l),{...p(this,g,ye),states:l}];return d?o`<button @click=${async()=>{await $t(this,e,d,y)&&(this.chosen=new Map)}}>${r} ${this.chosen.size?"":"all"} ${A(this.hass,d)}</button>`:h},Nt=function(e){let t=[...this.chosen].filter(([,i])=>i==="failed").map(([i])=>i),s=this.chosen.size?t.length:this.show==="failed"&&e.failed;return s?o`<button @click=${async()=>{let i=this.chosen.size?{job_ids:t}:p(this,g,ye);await this.attempt(()=>ve(this,i))&&(this.chosen=new Map)}}>Dismiss ${this.chosen.size?"":"all"} ${A(this.hass,s)}</button>`:h},Pe=function(e,t){let s=t.every(i=>this.chosen.has(i.job_id)),r=()=>{for(let i of t)s?this.chosen.delete(i.job_id):this.chosen.set(i.job_id,i.state);this.requestUpdate()};return o`<input type="checkbox" aria-label=${e} .checked=${et(s)} @change=${r} />`},I.styles=x,u([v()],I.prototype,"show",2),u([v({attribute:!1})],I.prototype,"within",2),u([D()],I.prototype,"search",2),u([D()],I.prototype,"chosen",2),I=u([b("wcdcos-job-list")],I);var Zt={done:{title:"Done",icon:He,tone:"succeeded"},now:{title:"Now",icon:Ke,tone:"waiting"},reached:{title:"Last reached",icon:Ye,tone:"cancelled"},next:{title:"Next",icon:ze,tone:"running"}};function Ie(n){return o`<ol class="steps">${n.map(Jt)}</ol>`}function Jt({text:n,alias:c,status:e,blocks:t,parallel:s}){let r=e&&Zt[e],i=t.filter(d=>d.some(y=>y.status==="now"||y.status==="reached")),a=i.length>0,l=a&&!s?i:t;return o`<li aria-current=${e==="now"&&!a?"step":"false"}>
    <div class="row ${r?.tone??"queued"}">
      <span style="color: var(--tone)">${B(r?.icon??Ve)}</span>
      <p class="grow">${n} ${c?o`<span class="muted small">${c}</span>`:h}</p>
      ${r&&!a?o`<span class="badge">${r.title}</span>`:h}
    </div>
    ${l.map(Ie)}
  </li>`}var Pt=j`
  .steps { display: grid; gap: 6px; margin: 0; padding: 0; list-style: none; }
  .steps .steps { margin: 6px 0 0; margin-inline-start: 9px; padding-inline-start: 12px; border-inline-start: var(--line); }
  .steps [aria-current="step"] { font-weight: 500; }
`;var Me={succeeded:["succeeded","succeeded"],failed:["failed","failed"],cancelled:["cancelled","was cancelled"],started_over:["succeeded","started over"],parked:["waiting","was put aside while it waited"],died:["failed","ended with its worker"],hung:["failed","hung"],stopped:["cancelled","was interrupted by a restart"]},oe,K=class extends k{constructor(){super(...arguments);this.nodes=[];f(this,oe)}updated(){clearTimeout(p(this,oe)),this.nodes.some(({spans:t})=>t.some(s=>!s.finished_at))&&this.isConnected&&T(this,oe,setTimeout(()=>this.requestUpdate(),1e3))}render(){let e=({started_at:a,finished_at:l})=>{let d=Date.parse(a);return[d,l?Date.parse(l):Math.max(d,Date.now())]},t=this.nodes.flatMap(({spans:a})=>a.flatMap(e));if(!t.length)return o`<p class="muted">Nothing has started yet.</p>`;let s=Math.min(...t),r=Math.max(...t)-s||1,i=(a,l)=>{let[d,y]=e(l),[N]=Me[l.outcome??""]??[ge(a.counts)],w=`${S(this.hass,d)}, ${te(this.hass,y-d)}`;return o`<span class=${N} role="img" aria-label=${w} title=${w}
        style="left: ${100*(d-s)/r}%; width: ${100*(y-d)/r}%"></span>`};return o`<div class="chart small">
      ${this.nodes.map(a=>o`
          <span class="clip">${a.label??a.function}
            <span class="muted">${_(a.counts)>1?`\xD7 ${A(this.hass,_(a.counts))}`:""}</span>
          </span>
          <div class="track">${a.spans.map(l=>i(a,l))}</div>`)}
      <span></span>
      <div class="row muted"><span class="grow">${S(this.hass,s)}</span>${te(this.hass,r)}</div>
    </div>`}};oe=new WeakMap,K.styles=[x,j`
      .chart { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 6px 12px; align-items: center; }
      .track { position: relative; height: 14px; border-radius: 4px; background: var(--primary-background-color); }
      .track > * { position: absolute; height: 100%; min-width: 3px; border-radius: 4px; background: var(--tone); }
    `],u([v({attribute:!1})],K.prototype,"nodes",2),K=u([b("wcdcos-timeline")],K);var be,ae,E,It,Mt,Tt,Bt,R=class extends k{constructor(){super(...arguments);f(this,E);this.jobId="";this.mayChange=!1;this.alone=!1;f(this,be,new P(this,[],()=>xt(this.hass)));f(this,ae,new P(this,["jobs"],()=>C(this.hass,"jobs.inspect",{job_id:this.jobId}),()=>this.jobId))}render(){let e=p(this,ae).value;if(!e)return O(p(this,ae).error);let t=this.mayChange?wt(e):[];return o`<div class="card padded stack">
      <div class="row wrap">
        ${this.alone?h:o`<h3>${e.label??e.function}</h3>`}
        ${we(e.state)}<span class="grow"></span>
        ${this.mayChange&&e.state==="failed"?o`<button @click=${()=>m(this,E,It).call(this)}>Dismiss</button>`:h}
        ${t.map(s=>o`<button class=${s==="retry"?"primary":"danger"} @click=${()=>vt(this,s,e.job_id,e.label??e.function)}>
            ${B(se[s].icon)}${se[s].title}
          </button>`)}
      </div>
      ${e.error?o`<div class="alert ${e.state}">${e.error.message} <div class="muted small">${e.error.code}</div></div>`:h}
      ${e.waiting_for.length?o`<div class="alert waiting">${dt(this.hass,e.waiting_for,e.outlook).map(s=>o`<p>${s}</p>`)}</div>`:h}
      ${e.old_version?o`<div class="alert">${e.old_version}</div>`:h}
      ${e.steps?W("Steps",Ie(e.steps)):h}
      ${m(this,E,Tt).call(this,e)}
      ${m(this,E,Mt).call(this,e)}
      ${e.result===null?h:W("Result",ee(e.result))}
      ${e.traceback&&!e.steps?W("Traceback",ee(e.traceback)):h}
      ${e.processes.length?W("Processes",e.processes.slice(-50).map(s=>m(this,E,Bt).call(this,s))):h}
    </div>`}};be=new WeakMap,ae=new WeakMap,E=new WeakSet,It=async function(){await this.attempt(()=>ve(this,{job_ids:[this.jobId]}))&&V($("jobs"))},Mt=function(e){return e.steps?o`<details><summary class="muted">As it is stored</summary>${ee(e.arguments)}</details>`:Object.keys(e.arguments).length?W("Arguments",ee(e.arguments)):h},Tt=function(e){let{hass:t}=this,{source:s}=e;return ue({[s?.url.includes("/script/")?"Script":"Automation"]:s&&(t.user.is_admin?o`<a href=${s.url}>${s.name}</a>`:s.name),Job:e.steps?e.job_id:`${e.job_id}, ${e.function}`,"Started by":e.parent_id?o`Job ${Ae(e.parent_id)}`:kt(e.caller,p(this,be).value),After:e.after.length&&e.after.slice(0,20).map(r=>o`${Ae(r)} `),Key:e.key,Queue:e.queue,Attempts:e.attempts,Submitted:S(t,e.created_at),Due:S(t,e.due_at),Expires:S(t,e.expires_at),Finished:S(t,e.finished_at),See:t.user.is_admin&&o`<a href=${$("system","data",`process:${e.job_id}`)}>Its data</a> ·
          <a href=${$("system","data",`pipeline:${e.pipeline_id}`)}>The run's data</a> ·
          <a href=${$("system","audit",e.job_id)}>Audit log</a>`})},Bt=function({number:e,started_at:t,finished_at:s,outcome:r,log:i}){let{hass:a}=this,l=s?`${Me[r??""]?.[1]??r} after ${te(a,Date.parse(s)-Date.parse(t))}`:"is under way",d=i.map(({at:y,level:N,message:w})=>o`<div class="level-${N}"><span class="muted">${S(a,y)}</span> ${w}</div>`);return o`<p>${e}. Began at ${S(a,t)} and ${l}</p>
      ${d.length?o`<pre tabindex="0" aria-label="Log">${d}</pre>`:h}`},R.styles=[x,Pt,j`
      summary { cursor: pointer; }
      .level-warning { color: var(--warning-color); }
      .level-error { color: var(--error-color); }
    `],u([v()],R.prototype,"jobId",2),u([v({type:Boolean})],R.prototype,"mayChange",2),u([v({type:Boolean})],R.prototype,"alone",2),R=u([b("wcdcos-job-details")],R);var ne={width:190,height:62},es=.7,Rt=["succeeded","failed","cancelled"];function ts({edges:n}){let c=new Set(n.filter(e=>e.kind==="child").map(e=>`${e.from}>${e.to}`));return n.filter(({kind:e,from:t,to:s})=>e==="after"||!n.some(r=>r.kind==="after"&&r.to===s&&c.has(`${t}>${r.from}`)))}function Ft(n,c){let e=new St;e.setGraph({rankdir:c,nodesep:16,ranksep:40,marginx:16,marginy:16});for(let{id:i}of n.nodes)e.setNode(i,{...ne});let t=ts(n);for(let{from:i,to:a}of t)e.setEdge(i,a,{});_t(e);let{width:s=0,height:r=0}=e.graph();return{width:s,height:r,centres:new Map(n.nodes.map(({id:i})=>[i,e.node(i)])),lines:t.map(({from:i,to:a,kind:l})=>({kind:l,path:ss(e.edge(i,a).points)}))}}function ss(n){return n.map(({x:e,y:t},s)=>{let r=n[s+1];return!s||!r?`${s?"L":"M"}${e},${t}`:`Q${e},${t} ${(e+r.x)/2},${(t+r.y)/2}`}).join(" ")}var ce,Q,le,xe,Lt,F=class extends k{constructor(){super(...arguments);f(this,xe);this.chosen="";this.room=0;f(this,ce,"");f(this,Q);f(this,le,new ResizeObserver(()=>{requestAnimationFrame(()=>{this.room=this.clientWidth})}))}connectedCallback(){super.connectedCallback(),p(this,le).observe(this)}disconnectedCallback(){super.disconnectedCallback(),p(this,le).disconnect()}willUpdate(){this.room||=this.clientWidth;let e=JSON.stringify([this.graph.nodes.map(({id:r})=>r),this.graph.edges,this.room]);if(e===p(this,ce))return;T(this,ce,e);let t=Ft(this.graph,"LR"),s=t.width*.85>this.room?Ft(this.graph,"TB"):t;T(this,Q,s.width<t.width?s:t)}render(){let{width:e,height:t,lines:s}=p(this,Q),r=Math.max(es,Math.min(1,(this.room-1)/e));return o`<div class="canvas" style="width: ${e}px; height: ${t}px; zoom: ${r}">
      <svg width=${e} height=${t} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z"></path>
        </marker>
        ${s.map(({kind:i,path:a})=>Ze`<path class="line ${i}" d=${a} marker-end="url(#arrow)"></path>`)}
      </svg>
      ${U(this.graph.nodes,({id:i})=>i,i=>m(this,xe,Lt).call(this,i))}
    </div>`}};ce=new WeakMap,Q=new WeakMap,le=new WeakMap,xe=new WeakSet,Lt=function(e){let{x:t,y:s}=p(this,Q).centres.get(e.id),{counts:r,progress:i}=e,[a,l,d]=[_(r),_(r,Rt),ge(r)],y=r.failed?` \xB7 ${A(this.hass,r.failed)} failed`:"",N=e.label??e.function;return o`<button class="node ${d} ${a>1?"many":""}" aria-pressed=${e.id===this.chosen} title=${N}
      style="left: ${t-ne.width/2}px; top: ${s-ne.height/2}px" @click=${()=>me(this,"choose",e)}>
      ${gt(d)}
      <span class="grow">
        <div class="clip">${N}</div>
        <div class="clip muted small">
          ${a>1?`${A(this.hass,l)} / ${A(this.hass,a)}${y}`:ut[d].title}
        </div>
        ${a>1?Oe(l,a,Rt.map(w=>[w,r[w]??0])):h}
        ${i&&!l?Oe(i.done,i.total):h}
      </span>
    </button>`},F.styles=[x,j`
      :host {
        max-height: 70vh; padding: 16px 0; overflow: auto;
        background: radial-gradient(var(--divider-color) 1px, transparent 1px) 0 0 / 16px 16px;
      }
      .canvas { position: relative; margin: auto; }
      marker { fill: var(--secondary-text-color); }
      .line { fill: none; stroke: var(--secondary-text-color); stroke-width: 1.5; }
      .line.child { stroke-dasharray: 4 4; }
      .node, .node:hover {
        position: absolute; width: ${ne.width}px; height: ${ne.height}px; gap: 8px; padding: 0 10px;
        text-align: start; line-height: 1.4; color: inherit; border: 1px solid var(--tone); border-radius: 10px;
        background: color-mix(in srgb, var(--tone) 7%, var(--card-background-color));
      }
      .node .small { font-weight: 400; }
      .many { box-shadow: 4px 4px 0 -1px var(--card-background-color), 4px 4px 0 var(--tone); }
      .node[aria-pressed="true"] { outline: 2px solid var(--primary-color); outline-offset: 2px; }
      .node:focus-visible { outline: 2px dashed var(--primary-color); outline-offset: 2px; }
    `],u([v({attribute:!1})],F.prototype,"graph",2),u([v()],F.prototype,"chosen",2),u([D()],F.prototype,"room",2),F=u([b("wcdcos-run-graph")],F);var de,L,Dt,zt,Gt,G=class extends k{constructor(){super(...arguments);f(this,L);this.jobId="";f(this,de,new P(this,["jobs"],()=>C(this.hass,"jobs.graph",{job_id:this.jobId}),()=>this.jobId))}willUpdate(e){e.has("jobId")&&(this.group=void 0)}render(){let e=p(this,de).value,t=e?.pipeline_id.replace("p","j"),s=e?.nodes.find(i=>i.id===t)??e?.nodes[0],r=e?.nodes.reduce((i,a)=>i+_(a.counts),0);return o`<div class="stack">
      <div class="row">
        <a class="button round" href=${$("jobs")} aria-label="Back to the jobs">${B(De)}</a>
        <h2 class="clip">${s?.label??s?.function}</h2>
        <span class="muted end">${r&&r>1?q(this.hass,r,"job"):""}</span>
      </div>
      ${O(p(this,de).error)} ${e&&m(this,L,Dt).call(this,e)}
    </div>`}};de=new WeakMap,L=new WeakSet,Dt=function(e){let t=e.nodes.length===1&&e.nodes[0]?.function.startsWith("home.")===!0,s=o`<wcdcos-job-details .alone=${t} .hass=${this.hass} .jobId=${this.jobId} .mayChange=${e.may_change}></wcdcos-job-details>`;if(t)return o`<div class="alone">${s}</div>`;let r={pipeline_id:e.pipeline_id,group:this.group};return o`<div class="columns">
      <div class="stack overview">
        <wcdcos-run-graph class="card" .hass=${this.hass} .graph=${e} .chosen=${this.group??e.node_of_job}
          @choose=${({detail:i})=>m(this,L,zt).call(this,i)}></wcdcos-run-graph>
        <div class="card padded stack timeline">
          <h3>Timeline</h3>
          <wcdcos-timeline .hass=${this.hass} .nodes=${e.nodes}></wcdcos-timeline>
        </div>
      </div>
      ${this.group?bt(this.group,o`<wcdcos-job-list show="all" .hass=${this.hass} .within=${r}
              @click=${m(this,L,Gt)}></wcdcos-job-list>`):s}
    </div>`},zt=function(e){this.group=e.id===e.job_id?void 0:e.id,this.group||V($("jobs","run",e.job_id),!0)},Gt=function(e){e.composedPath()[0].pathname===location.pathname&&(this.group=void 0)},G.styles=[x,j`
      .alone { max-width: 760px; }
      /* In one column, what was chosen in the graph comes right below it. */
      @container (max-width: 860px) {
        .overview { display: contents; }
        .timeline { order: 1; }
      }
    `],u([v()],G.prototype,"jobId",2),u([D()],G.prototype,"group",2),G=u([b("wcdcos-run")],G);var Te="/api/config/config_entries/subentries/flow";async function Vt(n){return(await Se(n,"config_entries/get",{domain:"wcdcos"}))[0]?.entry_id}async function Ht(n,c,e){let t=await n.fetchWithAuth(c,{method:"POST",body:JSON.stringify(e)});if(t.status>=500)throw new Error("Home Assistant could not open this schedule.");let s=await t.json();if(!t.ok)throw new Error(s.message??Object.values(s.errors??{}).join(" "));return s}var ke=class n{constructor(c,e){this.hass=c;this.form=e}#e=!0;static async begin(c,e){let t=[await Vt(c),"schedule"];return new n(c,await Ht(c,Te,{handler:t,subentry_id:e}))}get stored(){return Object.fromEntries(this.form.data_schema.map(c=>[c.name,c.description?.suggested_value]))}get exports(){return this.form.data_schema.find(({name:c})=>c==="run")?.selector.select?.options??[]}async save(c){let e=await Ht(this.hass,`${Te}/${this.form.flow_id}`,c);if(e.type==="form")throw new Error(e.description_placeholders?.cause);this.#e=!1}async close(){this.#e&&await this.hass.fetchWithAuth(`${Te}/${this.form.flow_id}`,{method:"DELETE"})}};async function Wt(n,c){let e=await Vt(n);await Se(n,"config_entries/subentries/delete",{entry_id:e,subentry_id:c})}var is=[["daily","At a time of day"],["interval","At an interval"],["sun","By the sun"],["cron","By a cron line"]],Be={days:86400,hours:3600,minutes:60,seconds:1},rs=["dawn","sunrise","noon","sunset","dusk"],os=[["once","Run once when it is back"],["skip","Skip it"],["all","Make up for every run"]];async function Ut(n,c){let e=await ke.begin(n.hass,c?.id),{stored:t}=e,s=Object.values(n.hass.states).filter(a=>a.entity_id.startsWith("script.")).map(a=>[a.entity_id,a.attributes.friendly_name??a.entity_id]).sort(([,a],[,l])=>a.localeCompare(l)),r=t.script?`script:${t.script}`:t.run?`run:${t.run}`:"",i=[...s.map(([a,l])=>[`script:${a}`,`Script: ${l}`]),...e.exports.map(a=>[`run:${a}`,a])];i.some(([a])=>a===r)||i.unshift([r,r.replace(/^\w+:/,"")||"Choose a script or an export"]),await fe(n,{title:c?"Change the schedule":"Add a schedule",confirm:"Save",body:o`<label>Name <input name="name" required maxlength="200" value=${String(t.name??"")} /></label>
      <label>Runs ${X("what",i,r)}</label>
      ${as(c??{})}
      <details ?open=${!!t.arguments}>
        <summary>More</summary>
        <div class="stack">
          <label>If Home Assistant was off ${X("missed",os,String(t.missed??"once"))}</label>
          <label>Arguments, as JSON
            <textarea name="arguments" rows="3" placeholder='{"bed": "north"}' .value=${t.arguments?JSON.stringify(t.arguments):""}></textarea>
          </label>
        </div>
      </details>`,submit:a=>e.save({within:t.within,...ns(a)})}),await e.close()}function X(n,c,e,t){return o`<select name=${n} required aria-label=${t??h}>
    ${c.map(([s,r])=>o`<option value=${s} ?selected=${s===e}>${r}</option>`)}
  </select>`}var Re=n=>n.map(c=>[c,c]);function as({cron:n,interval:c,sun:e,offset:t=0}){let s=n?nt(n):void 0,r=c?"interval":e?"sun":n&&!s?"cron":"daily",i=c??Be.hours,[a,l]=Object.entries(Be).find(([,d])=>i%d===0)??["seconds",1];return o`<div class="stack rule">
    <label>When ${X("kind",is,r)}</label>
    <div class="stack daily">
      <label>Time <input type="time" name="time" value=${s?.time??"07:00"} /></label>
      <div class="row wrap" role="group" aria-label="Days">
        ${je.map(d=>o`<label class="day"><input type="checkbox" name=${`on ${d}`} ?checked=${s?.days.includes(d)??!0} />${at(d)}</label>`)}
      </div>
    </div>
    <div class="row interval">
      Every <input type="number" name="every" aria-label="Every" step="any" value=${i/l} />
      ${X("unit",Re(Object.keys(Be)),a,"Unit")}
    </div>
    <div class="row wrap sun">
      <input type="number" name="minutes" aria-label="Minutes" step="any" value=${Math.abs(t)/60} /> minutes
      ${X("side",Re(["before","after"]),t<0?"before":"after","Before or after")}
      ${X("event",Re(rs),e??"sunset","Event")}
    </div>
    <label class="cron">Cron line <input name="cron" placeholder="0 6 1 * *" value=${n??""} /></label>
  </div>`}function ns(n){let[,c="",e]=/^(\w+):(.*)$/.exec(n.what??"")??[],{name:t,missed:s}=n;return{name:t,missed:s,[c]:e,arguments:cs(n.arguments),...ls(n)}}function cs(n=""){try{return n.trim()?JSON.parse(n):void 0}catch{throw new Error('The arguments are not JSON. Write them like {"bed": "north"}.')}}function ls(n){let{kind:c,time:e,cron:t,unit:s=""}=n;if(c==="cron"){if(!t?.trim())throw new Error("Give a cron line.");return{cron:t}}if(c==="interval"){if(!(Number(n.every)>0))throw new Error("The interval must be more than 0.");return{interval:{[s]:Number(n.every)}}}if(c==="sun"){let i=Number(n.minutes)*(n.side==="before"?-1:1);return{sun:n.event,offset:{minutes:i}}}let r=je.filter(i=>n[`on ${i}`]);if(!e||!r.length)throw new Error("Choose a time and at least one day.");return{cron:ct({time:e,days:r})}}var qt=j`
  .rule:not(:has([value="daily"]:checked)) .daily,
  .rule:not(:has([value="interval"]:checked)) .interval,
  .rule:not(:has([value="sun"]:checked)) .sun,
  .rule:not(:has([value="cron"]:checked)) .cron { display: none; }
  .rule [type="number"] { width: 88px; }
  dialog label.day { flex-direction: row; align-items: center; min-height: 36px; margin-inline-end: 4px; }
  summary { padding-block: 4px; cursor: pointer; color: var(--secondary-text-color); }
`;var ds={missed:"Home Assistant was off",too_late:"it was too late",still_running:"the run before had not ended",too_many:"too many runs were overdue",refused:"its job was refused"},he,Y,M,Kt,Fe,Qt,pe=class extends k{constructor(){super(...arguments);f(this,M);f(this,he,new P(this,["schedules","jobs"],()=>C(this.hass,"schedules.list",{runs:3})));f(this,Y,!1)}render(){let e=p(this,he).value?.schedules.toSorted((r,i)=>r.name.localeCompare(i.name)),t=this.hass.user.is_admin,s=t?"A schedule runs a script or an app's export at set times, and makes up for a run that Home Assistant was off for.":"An administrator can add one, and let you see it.";return o`<div class="stack">
      ${t?o`<div><button class="primary" @click=${()=>m(this,M,Fe).call(this)}>${B(Xe)}Add a schedule</button></div>`:h}
      ${O(p(this,he).error)}
      ${e?.length===0?o`<div class="card">${z(Ge,"No schedules",s)}</div>`:h}
      <div class="tiles">${e?.map(r=>m(this,M,Kt).call(this,r))}</div>
    </div>`}};he=new WeakMap,Y=new WeakMap,M=new WeakSet,Kt=function(e){let{app:t,id:s,name:r,paused:i,last_job:a,last_skip:l}=e,{hass:d}=this,y=d.user.is_admin,N=w=>this.attempt(()=>C(d,"schedules.pause",{app:t,id:s,paused:!w}));return o`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${r}</h3>
        ${y&&t==="home"?o`${_e(qe,`Change ${r}`,()=>m(this,M,Fe).call(this,e))}
              ${_e(We,`Delete ${r}`,()=>m(this,M,Qt).call(this,e))}`:h}
        ${y?rt(`Run ${r} on schedule`,!i,N):h}
      </div>
      ${O(e.problem??void 0)}
      ${ue({Runs:e.script?d.states[e.script]?.attributes.friendly_name??e.script:r!==e.function&&e.function,When:lt(d,e)??o`<code>${e.cron}</code>`,Next:i?"Paused":e.switched_off?"None while its app, pipeline or agent is switched off":e.next_runs.map(w=>o`<div>${S(d,w)}</div>`),Last:a&&o`<a href=${$("jobs","run",a.job_id)}>${we(a.state)}</a>`,Skipped:l&&`${A(d,e.skips)}, last at ${S(d,l.time)}: ${ds[l.reason]??l.reason}`,"Set in":t!=="home"&&o`<code>${t}/app.yaml</code>`})}
    </div>`},Fe=async function(e){p(this,Y)||(T(this,Y,!0),await this.attempt(()=>Ut(this,e)),T(this,Y,!1))},Qt=function({id:e,name:t}){return fe(this,{title:`Delete the schedule ${t}?`,body:o`<p>A run that has begun goes on. To stop it only for a while, use its switch.</p>`,confirm:"Delete",danger:!0,submit:()=>Wt(this.hass,e)})},pe.styles=[x,ot,qt],pe=u([b("wcdcos-schedules")],pe);var H,J,Xt,Yt,Z=class extends k{constructor(){super(...arguments);f(this,J);this.path=[];f(this,H,pt(this))}render(){let[e="list",t]=this.path,s=p(this,H).value?.length,r={list:"Jobs",schedules:"Schedules",approvals:o`Approvals ${s?o`<span class="badge waiting">${s}</span>`:h}`};return o`<div class="page stack">
      ${it("jobs",r,e==="run"?"list":e)} ${m(this,J,Xt).call(this,e,t)}
    </div>`}};H=new WeakMap,J=new WeakSet,Xt=function(e,t){if(e==="run")return o`<wcdcos-run .hass=${this.hass} .jobId=${t??""}></wcdcos-run>`;if(e==="schedules")return o`<wcdcos-schedules .hass=${this.hass}></wcdcos-schedules>`;if(e!=="approvals")return o`<wcdcos-job-list .hass=${this.hass} .show=${t??"runs"} @show=${m(this,J,Yt)}></wcdcos-job-list>`;let{error:s}=p(this,H),r=({job_id:l})=>+(l===t),i=p(this,H).value&&[...p(this,H).value].sort((l,d)=>r(d)-r(l)),a=o`A job asks here before it goes on. Add the step <code>wcdcos.confirm</code> to a sequence, or “Ask a person” to a pipeline.`;return o`${O(s)}
      ${i&&o`<div class="card list">
          ${U(i,({token:l})=>l,l=>ht(this,l))}
          ${i.length?h:z(Le,"Nothing waits for your answer",a)}
        </div>`}`},Yt=function({detail:e}){V($("jobs","list",e),!0)},Z.styles=x,u([v({attribute:!1})],Z.prototype,"path",2),Z=u([b("wcdcos-jobs")],Z);export{Z as Jobs};
