import{a as Zt,b as Jt}from"./shared-1.js";import{a as Yt,b as Xt}from"./shared-3.js";import{a as zt}from"./shared-6.js";import{a as Rt}from"./shared-7.js";import{a as Qt}from"./shared-9.js";import{a as Vt,b as Lt,c as R,d as Ht,e as Dt,f as Kt}from"./shared-10.js";import{a as z,b as Ut,c as vt,d as qt,e as Ft,h as x,i as mt,j as ut,k as Wt,l as wt}from"./shared-11.js";import{a as $t,b as Bt}from"./shared-12.js";import"./shared-13.js";import{a as b,b as y,c as _,d as pt,g as I,j as k}from"./shared-14.js";import{Ba as v,Ca as g,Da as O,Ga as N,Ka as Mt,La as nt,Na as w,Oa as dt,Qa as C,R as At,Z as Nt,Za as Pt,_a as ct,a as d,ab as T,b as n,bb as ht,c,cb as Q,d as K,db as lt,e as h,eb as Gt,f as _t,gb as Ot,hb as Tt,i as Ct,ib as S,l as Et,ta as L,ua as o,va as It,ya as p}from"./shared-15.js";var bt={runs:{title:"Runs"},all:{title:"All jobs"},pending:{title:"Pending",states:qt},running:{title:"Running",states:Ft},failed:{title:"Failed",states:["failed"]},cancelled:{title:"Cancelled",states:["cancelled"]},succeeded:{title:"Succeeded",states:["succeeded"]}},Y,X,l,yt,xt,kt,te,ee,se,re,jt,E=class extends y{constructor(){super(...arguments);c(this,l);this.show="runs";this.search="";this.chosen=new Map;c(this,Y,new zt(this));c(this,X,new C(this,["jobs"],()=>N(this.hass,"jobs.browse",n(this,l,xt)),()=>n(this,l,xt)))}willUpdate(t){(t.has("show")||t.has("search"))&&(this.chosen=new Map)}render(){let t=n(this,X).value,e=t?.counts??{},r=Object.entries(bt).filter(([s,{states:a}])=>!this.within||s===this.show||s!=="runs"&&x(e,a));return o`<div class="stack">
      <div class="row wrap">
        ${r.map(([s,{title:a,states:i}])=>Ot(o`${a} <span class="muted">${s==="runs"?"":_(this.hass,x(e,i))}</span>`,s===this.show,()=>h(this,l,kt).call(this,s)))}
        ${Gt("Search jobs",s=>h(this,l,te).call(this,s))}
      </div>
      ${S(n(this,X).error)}
      ${t&&o`<div class="card list">
          ${t.jobs.length?h(this,l,se).call(this,t.jobs,e):h(this,l,ee).call(this,e)}
          ${z(t.jobs,s=>s.job_id,s=>Qt(this,s,h(this,l,jt).call(this,`Select ${s.job_id}`,[s])))}
          ${n(this,Y).render(t.cursor)}
        </div>`}
    </div>`}};Y=new WeakMap,X=new WeakMap,l=new WeakSet,yt=function(){return{...this.within,states:bt[this.show]?.states,search:this.search}},xt=function(){return n(this,Y).at({...n(this,l,yt),roots:this.show==="runs",limit:this.within?10:50})},kt=function(t){this.show=t,nt(this,"show",t)},te=function(t){this.search=t,t&&this.show==="runs"&&h(this,l,kt).call(this,"all")},ee=function(t){if(this.search||x(t))return T(At,"No such jobs","Try another filter or other words.");let e=this.hass.user.is_admin?o`Draw a pipeline in the <a href=${w("builder")}>builder</a>, or add the action “wcdcOS: Submit sequence” to an automation.`:o`The jobs that you start show here. See what you can run under <a href=${w("system","apps")}>Apps</a>.`;return T(Nt,"No jobs yet",e)},se=function(t,e){let r=t.some(i=>i.may_change);for(let i of t)this.chosen.has(i.job_id)&&this.chosen.set(i.job_id,i.state);let s=bt[this.show]?.states??vt,a=this.show==="runs"?"Jobs that no other job started":pt(this.hass,x(e,s),"job");return o`<header class="row wrap" style="min-height: 53px; gap: 12px">
      ${h(this,l,jt).call(this,"Select all on this page",t)}
      <span class="grow muted">${this.chosen.size?`${this.chosen.size} selected`:a}</span>
      ${r?["retry","cancel"].map(i=>h(this,l,re).call(this,i,e,s)):p}
    </header>`},re=function(t,e,r){let{title:s,states:a}=R[t],i=[...this.chosen].filter(([,$])=>a.includes($)).map(([$])=>$),m=a.filter($=>r.includes($)&&($!=="cancelled"||r!==vt)),[u,A]=this.chosen.size?[i.length,{job_ids:i}]:[this.show==="runs"?0:x(e,m),{...n(this,l,yt),states:m}];return u?o`<button @click=${async()=>{await Kt(this,t,u,A)&&(this.chosen=new Map)}}>${s} ${this.chosen.size?"":"all"} ${_(this.hass,u)}</button>`:p},jt=function(t,e){let r=e.every(a=>this.chosen.has(a.job_id)),s=()=>{for(let a of e)r?this.chosen.delete(a.job_id):this.chosen.set(a.job_id,a.state);this.requestUpdate()};return o`<input type="checkbox" aria-label=${t} .checked=${Pt(r)} @change=${s} />`},E.styles=b,d([g()],E.prototype,"show",2),d([g({attribute:!1})],E.prototype,"within",2),d([O()],E.prototype,"search",2),d([O()],E.prototype,"chosen",2),E=d([v("wcdcos-job-list")],E);var St={succeeded:["succeeded","succeeded"],failed:["failed","failed"],cancelled:["cancelled","was cancelled"],started_over:["succeeded","started over"],parked:["waiting","was put aside while it waited"],died:["failed","ended with its worker"],hung:["failed","hung"],stopped:["cancelled","was interrupted by a restart"]},Z,U=class extends y{constructor(){super(...arguments);this.nodes=[];c(this,Z)}updated(){clearTimeout(n(this,Z)),this.nodes.some(({spans:e})=>e.some(r=>!r.finished_at))&&this.isConnected&&K(this,Z,setTimeout(()=>this.requestUpdate(),1e3))}render(){let t=({started_at:i,finished_at:m})=>{let u=Date.parse(i);return[u,m?Date.parse(m):Math.max(u,Date.now())]},e=this.nodes.flatMap(({spans:i})=>i.flatMap(t));if(!e.length)return o`<p class="muted">Nothing has started yet.</p>`;let r=Math.min(...e),s=Math.max(...e)-r||1,a=(i,m)=>{let[u,A]=t(m),[G]=St[m.outcome??""]??[mt(i.counts)],$=`${k(this.hass,u)}, ${I(this.hass,A-u)}`;return o`<span class=${G} role="img" aria-label=${$} title=${$}
        style="left: ${100*(u-r)/s}%; width: ${100*(A-u)/s}%"></span>`};return o`<div class="chart small">
      ${this.nodes.map(i=>o`
          <span class="clip">${i.label??i.function}
            <span class="muted">${x(i.counts)>1?`\xD7 ${_(this.hass,x(i.counts))}`:""}</span>
          </span>
          <div class="track">${i.spans.map(m=>a(i,m))}</div>`)}
      <span></span>
      <div class="row muted"><span class="grow">${k(this.hass,r)}</span>${I(this.hass,s)}</div>
    </div>`}};Z=new WeakMap,U.styles=[b,L`
      .chart { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 6px 12px; align-items: center; }
      .track { position: relative; height: 14px; border-radius: 4px; background: var(--primary-background-color); }
      .track > * { position: absolute; height: 100%; min-width: 3px; border-radius: 4px; background: var(--tone); }
    `],d([g({attribute:!1})],U.prototype,"nodes",2),U=d([v("wcdcos-timeline")],U);var ft,J,q,oe,ie,B=class extends y{constructor(){super(...arguments);c(this,q);this.jobId="";this.mayChange=!1;c(this,ft,new C(this,[],()=>Yt(this.hass)));c(this,J,new C(this,["jobs"],()=>N(this.hass,"jobs.inspect",{job_id:this.jobId}),()=>this.jobId))}render(){let t=n(this,J).value;if(!t)return S(n(this,J).error);let e=this.mayChange?Ht(t.state):void 0;return o`<div class="card padded stack">
      <div class="row wrap">
        <h3>${t.label??t.function}</h3>
        ${ut(t.state)}<span class="grow"></span>
        ${e&&o`<button class=${e==="retry"?"primary":"danger"} @click=${()=>Dt(this,e,t.job_id)}>
            ${ct(R[e].icon)}${R[e].title}
          </button>`}
      </div>
      ${t.error?o`<div class="alert ${t.state}">${t.error.message} <code class="muted">${t.error.code}</code></div>`:p}
      ${t.waiting_for.length?o`<div class="alert waiting">${t.waiting_for.map(r=>o`<p>${Bt(this.hass,r)}</p>`)}</div>`:p}
      ${h(this,q,oe).call(this,t)}
      ${Object.keys(t.arguments).length?Q("Arguments",ht(t.arguments)):p}
      ${t.result===null?p:Q("Result",ht(t.result))}
      ${t.traceback?Q("Traceback",ht(t.traceback)):p}
      ${t.processes.length?Q("Processes",t.processes.slice(-50).map(r=>h(this,q,ie).call(this,r))):p}
    </div>`}};ft=new WeakMap,J=new WeakMap,q=new WeakSet,oe=function(t){let{hass:e}=this;return lt({Job:`${t.job_id}, ${t.function}`,"Started by":t.parent_id?o`Job ${$t(t.parent_id)}`:Xt(t.caller,n(this,ft).value),After:t.after.length&&t.after.slice(0,20).map(r=>o`${$t(r)} `),Key:t.key,Queue:t.queue,Attempts:t.attempts,Submitted:k(e,t.created_at),Due:k(e,t.due_at),Expires:k(e,t.expires_at),Finished:k(e,t.finished_at),See:e.user.is_admin&&o`<a href=${w("system","data",`process:${t.job_id}`)}>Its data</a> ·
          <a href=${w("system","data",`pipeline:${t.pipeline_id}`)}>The run's data</a> ·
          <a href=${w("system","audit",t.job_id)}>Audit log</a>`})},ie=function({number:t,started_at:e,finished_at:r,outcome:s,log:a}){let{hass:i}=this,m=r?`${St[s??""]?.[1]??s} after ${I(i,Date.parse(r)-Date.parse(e))}`:"is under way",u=a.map(({at:A,level:G,message:$})=>o`<div class="level-${G}"><span class="muted">${k(i,A)}</span> ${$}</div>`);return o`<p>${t}. Began at ${k(i,e)} and ${m}</p>
      ${u.length?o`<pre tabindex="0" aria-label="Log">${u}</pre>`:p}`},B.styles=[b,L`
      .level-warning { color: var(--warning-color); }
      .level-error { color: var(--error-color); }
    `],d([g()],B.prototype,"jobId",2),d([g({type:Boolean})],B.prototype,"mayChange",2),B=d([v("wcdcos-job-details")],B);var tt={width:190,height:62},ge=.7,ae=["succeeded","failed","cancelled"];function $e({edges:f}){let j=new Set(f.filter(t=>t.kind==="child").map(t=>`${t.from}>${t.to}`));return f.filter(({kind:t,from:e,to:r})=>t==="after"||!f.some(s=>s.kind==="after"&&s.to===r&&j.has(`${e}>${s.from}`)))}function ne(f,j){let t=new Zt;t.setGraph({rankdir:j,nodesep:16,ranksep:40,marginx:16,marginy:16});for(let{id:a}of f.nodes)t.setNode(a,{...tt});let e=$e(f);for(let{from:a,to:i}of e)t.setEdge(a,i,{});Jt(t);let{width:r=0,height:s=0}=t.graph();return{width:r,height:s,centres:new Map(f.nodes.map(({id:a})=>[a,t.node(a)])),lines:e.map(({from:a,to:i,kind:m})=>({kind:m,path:ve(t.edge(a,i).points)}))}}function ve(f){return f.map(({x:t,y:e},r)=>{let s=f[r+1];return!r||!s?`${r?"L":"M"}${t},${e}`:`Q${t},${e} ${(t+s.x)/2},${(e+s.y)/2}`}).join(" ")}var et,F,st,gt,de,M=class extends y{constructor(){super(...arguments);c(this,gt);this.chosen="";this.room=0;c(this,et,"");c(this,F);c(this,st,new ResizeObserver(()=>{requestAnimationFrame(()=>{this.room=this.clientWidth})}))}connectedCallback(){super.connectedCallback(),n(this,st).observe(this)}disconnectedCallback(){super.disconnectedCallback(),n(this,st).disconnect()}willUpdate(){this.room||=this.clientWidth;let t=JSON.stringify([this.graph.nodes.map(({id:s})=>s),this.graph.edges,this.room]);if(t===n(this,et))return;K(this,et,t);let e=ne(this.graph,"LR"),r=e.width*.85>this.room?ne(this.graph,"TB"):e;K(this,F,r.width<e.width?r:e)}render(){let{width:t,height:e,lines:r}=n(this,F),s=Math.max(ge,Math.min(1,(this.room-1)/t));return o`<div class="canvas" style="width: ${t}px; height: ${e}px; zoom: ${s}">
      <svg width=${t} height=${e} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z"></path>
        </marker>
        ${r.map(({kind:a,path:i})=>It`<path class="line ${a}" d=${i} marker-end="url(#arrow)"></path>`)}
      </svg>
      ${z(this.graph.nodes,({id:a})=>a,a=>h(this,gt,de).call(this,a))}
    </div>`}};et=new WeakMap,F=new WeakMap,st=new WeakMap,gt=new WeakSet,de=function(t){let{x:e,y:r}=n(this,F).centres.get(t.id),{counts:s,progress:a}=t,[i,m,u]=[x(s),x(s,ae),mt(s)],A=s.failed?` \xB7 ${_(this.hass,s.failed)} failed`:"",G=t.label??t.function;return o`<button class="node ${u} ${i>1?"many":""}" aria-pressed=${t.id===this.chosen} title=${G}
      style="left: ${e-tt.width/2}px; top: ${r-tt.height/2}px" @click=${()=>nt(this,"choose",t)}>
      ${Wt(u)}
      <span class="grow">
        <div class="clip">${G}</div>
        <div class="clip muted small">
          ${i>1?`${_(this.hass,m)} / ${_(this.hass,i)}${A}`:Ut[u].title}
        </div>
        ${i>1?wt(m,i,ae.map($=>[$,s[$]??0])):p}
        ${a&&!m?wt(a.done,a.total):p}
      </span>
    </button>`},M.styles=[b,L`
      :host {
        max-height: 70vh; padding: 16px 0; overflow: auto;
        background: radial-gradient(var(--divider-color) 1px, transparent 1px) 0 0 / 16px 16px;
      }
      .canvas { position: relative; margin: auto; }
      marker { fill: var(--secondary-text-color); }
      .line { fill: none; stroke: var(--secondary-text-color); stroke-width: 1.5; }
      .line.child { stroke-dasharray: 4 4; }
      .node, .node:hover {
        position: absolute; width: ${tt.width}px; height: ${tt.height}px; gap: 8px; padding: 0 10px;
        text-align: start; line-height: 1.4; color: inherit; border: 1px solid var(--tone); border-radius: 10px;
        background: color-mix(in srgb, var(--tone) 7%, var(--card-background-color));
      }
      .node .small { font-weight: 400; }
      .many { box-shadow: 4px 4px 0 -1px var(--card-background-color), 4px 4px 0 var(--tone); }
      .node[aria-pressed="true"] { outline: 2px solid var(--primary-color); outline-offset: 2px; }
      .node:focus-visible { outline: 2px dashed var(--primary-color); outline-offset: 2px; }
    `],d([g({attribute:!1})],M.prototype,"graph",2),d([g()],M.prototype,"chosen",2),d([O()],M.prototype,"room",2),M=d([v("wcdcos-run-graph")],M);var rt,P,ce,he,le,V=class extends y{constructor(){super(...arguments);c(this,P);this.jobId="";c(this,rt,new C(this,["jobs"],()=>N(this.hass,"jobs.graph",{job_id:this.jobId}),()=>this.jobId))}willUpdate(t){t.has("jobId")&&(this.group=void 0)}render(){let t=n(this,rt).value,e=t?.pipeline_id.replace("p","j"),r=t?.nodes.find(a=>a.id===e)??t?.nodes[0],s=t?.nodes.reduce((a,i)=>a+x(i.counts),0);return o`<div class="stack">
      <div class="row">
        <a class="button round" href=${w("jobs")} aria-label="Back to the jobs">${ct(Ct)}</a>
        <h2 class="clip">${r?.label??r?.function}</h2>
        <span class="muted end">${s?pt(this.hass,s,"job"):""}</span>
      </div>
      ${S(n(this,rt).error)} ${t&&h(this,P,ce).call(this,t)}
    </div>`}};rt=new WeakMap,P=new WeakSet,ce=function(t){let e={pipeline_id:t.pipeline_id,group:this.group};return o`<div class="columns">
      <div class="stack">
        <wcdcos-run-graph class="card" .hass=${this.hass} .graph=${t} .chosen=${this.group??t.node_of_job}
          @choose=${({detail:r})=>h(this,P,he).call(this,r)}></wcdcos-run-graph>
        <div class="card padded stack">
          <h3>Timeline</h3>
          <wcdcos-timeline .hass=${this.hass} .nodes=${t.nodes}></wcdcos-timeline>
        </div>
      </div>
      ${this.group?Rt(this.group,o`<wcdcos-job-list show="all" .hass=${this.hass} .within=${e}
              @click=${h(this,P,le)}></wcdcos-job-list>`):o`<wcdcos-job-details .hass=${this.hass} .jobId=${this.jobId} .mayChange=${t.may_change}></wcdcos-job-details>`}
    </div>`},he=function(t){this.group=t.id===t.job_id?void 0:t.id,this.group||dt(w("jobs","run",t.job_id),!0)},le=function(t){t.composedPath()[0].pathname===location.pathname&&(this.group=void 0)},V.styles=b,d([g()],V.prototype,"jobId",2),d([O()],V.prototype,"group",2),V=d([v("wcdcos-run")],V);var we={missed:"Home Assistant was off",too_late:"it was too late",still_running:"the run before had not ended",too_many:"too many runs were overdue",refused:"its job was refused"},it,W,pe,me,ot=class extends y{constructor(){super(...arguments);c(this,W);c(this,it,new C(this,["schedules","jobs"],()=>N(this.hass,"schedules.list",{runs:3})))}render(){let t=n(this,it).value?.schedules,e=this.hass.user.is_admin?o`Add one on the <a href=${Mt}>integration's page</a>, or under <code>schedules</code> in an app's app.yaml.`:"An administrator can add one, and let you see it.";return o`<div class="stack">
      ${S(n(this,it).error)}
      ${t?.length===0?o`<div class="card">${T(Et,"No schedules",e)}</div>`:p}
      <div class="tiles">${t?.map(r=>h(this,W,pe).call(this,r))}</div>
    </div>`}};it=new WeakMap,W=new WeakSet,pe=function(t){let{last_job:e,last_skip:r}=t,{hass:s}=this;return o`<div class="card padded stack">
      <h3>${t.name}</h3>
      ${S(t.problem??void 0)}
      ${lt({Runs:t.name!==t.function&&t.function,When:h(this,W,me).call(this,t),Next:t.next_runs.map(a=>o`<div>${k(s,a)}</div>`),Last:e&&o`<a href=${w("jobs","run",e.job_id)}>${ut(e.state)}</a>`,Skipped:r&&`${_(s,t.skips)}, last at ${k(s,r.time)}: ${we[r.reason]??r.reason}`})}
    </div>`},me=function({cron:t,interval:e,sun:r,offset:s}){return t?o`<code>${t}</code>`:e?`Every ${I(this.hass,e*1e3)}`:s?`${I(this.hass,Math.abs(s)*1e3)} ${s<0?"before":"after"} ${r}`:`At ${r}`},ot.styles=b,ot=d([v("wcdcos-schedules")],ot);var at,D,ue,fe,H=class extends y{constructor(){super(...arguments);c(this,D);this.path=[];c(this,at,Vt(this))}render(){let[t="list",e]=this.path,r=n(this,at).value?.length,s={list:"Jobs",schedules:"Schedules",approvals:o`Approvals ${r?o`<span class="badge waiting">${r}</span>`:p}`};return o`<div class="page stack">
      ${Tt("jobs",s,t==="run"?"list":t)} ${h(this,D,ue).call(this,t,e)}
    </div>`}};at=new WeakMap,D=new WeakSet,ue=function(t,e){if(t==="run")return o`<wcdcos-run .hass=${this.hass} .jobId=${e??""}></wcdcos-run>`;if(t==="schedules")return o`<wcdcos-schedules .hass=${this.hass}></wcdcos-schedules>`;if(t!=="approvals")return o`<wcdcos-job-list .hass=${this.hass} .show=${e??"runs"} @show=${h(this,D,fe)}></wcdcos-job-list>`;let{value:r,error:s}=n(this,at),a=o`A job asks here before it goes on. Add the step <code>wcdcos.confirm</code> to a sequence, or “Confirm” to a pipeline.`;return o`${S(s)}
      ${r&&o`<div class="card list">
          ${z(r,({token:i})=>i,i=>Lt(this,i))}
          ${r.length?p:T(_t,"Nothing waits for your answer",a)}
        </div>`}`},fe=function({detail:t}){dt(w("jobs","list",t),!0)},H.styles=b,d([g({attribute:!1})],H.prototype,"path",2),H=d([v("wcdcos-jobs")],H);export{H as Jobs};
